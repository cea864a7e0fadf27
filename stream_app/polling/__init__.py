"""Fetches feeds over HTTP, and hands on each new entry as a document."""
