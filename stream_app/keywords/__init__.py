"""Chooses a document's keywords."""
