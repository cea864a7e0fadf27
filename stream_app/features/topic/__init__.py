"""Which words a document is about."""
