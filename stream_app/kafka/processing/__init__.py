"""The loop that reads records, runs a stage on them, delivers the output and commits."""
