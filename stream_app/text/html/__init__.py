"""The readable text of HTML."""
