"""Reduces an analyzed document to what the story stage needs."""
