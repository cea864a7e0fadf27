"""The wire types and the model file."""
