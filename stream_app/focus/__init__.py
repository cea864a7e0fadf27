"""Queries and watchlists."""
