"""Everything that knows about numba."""
