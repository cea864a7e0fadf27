"""The formats of records on the wire."""
