"""Models, selection, headlines and keywords."""
