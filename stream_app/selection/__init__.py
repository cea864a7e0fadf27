"""Chooses the sentences of a summary."""
