"""What aiokafka lacks. These modules use its internals, which is why its version is pinned."""
