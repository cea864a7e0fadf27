"""Chooses the set of sentences that holds the most words and word pairs a person would have used."""
