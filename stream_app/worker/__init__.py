"""The worker process, its supervisor and its HTTP routes."""
