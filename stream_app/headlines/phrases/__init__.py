"""The default headline writer."""
