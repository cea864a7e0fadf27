"""Character classes, scripts and case folding."""
