"""ROUGE, and statistics that compare systems."""
