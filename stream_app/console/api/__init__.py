"""The requests that the pages make, a module for each view."""
