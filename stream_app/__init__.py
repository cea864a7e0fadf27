"""A streaming summarizer for documents in any language."""
