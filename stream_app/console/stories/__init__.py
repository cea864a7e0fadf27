"""Follows the workers' stories, and describes them for the pages."""
