"""A long run through three brokers and three worker processes, with faults. See docs/operations.md."""
