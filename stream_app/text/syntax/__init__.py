"""Parts of speech and dependency trees, from a small network that is learned from treebanks."""
