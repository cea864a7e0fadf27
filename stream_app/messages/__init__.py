"""The messages on the topics, and their formats on the wire."""
