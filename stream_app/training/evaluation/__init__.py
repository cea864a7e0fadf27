"""The experiments and the report of `evaluate`."""
