"""Reads corpora and splits them."""
