"""Summarizes a story with its documents' own sentences."""
