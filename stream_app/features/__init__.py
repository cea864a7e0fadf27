"""What is measured about each sentence."""
