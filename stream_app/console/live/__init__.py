"""Follows the stream for the live feed."""
