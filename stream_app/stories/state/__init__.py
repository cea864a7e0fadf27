"""The live stories, their indexes, and the records that they are restored from."""
