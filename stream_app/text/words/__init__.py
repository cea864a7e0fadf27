"""Tokenizing, terms and stemming."""
