"""The default headline writer, which prunes the tree of the opening sentence."""
