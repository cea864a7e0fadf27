"""Edits the watchlists, and tries a change on recent documents."""
