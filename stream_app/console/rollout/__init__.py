"""What the workers run, and the commands that give them a new model."""
