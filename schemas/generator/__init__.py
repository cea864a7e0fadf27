"""Writes `schemas/` from the code's own types: `python -m schemas.generator`."""
