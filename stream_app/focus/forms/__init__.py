"""The inflected forms and spelling variants of a name."""
