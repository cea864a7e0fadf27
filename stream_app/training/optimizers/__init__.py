"""Searches for the best weights."""
