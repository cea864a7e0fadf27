"""The control topic: which models run, who reads and writes that, and what the workers report."""
