"""Explains a summary or a model."""
