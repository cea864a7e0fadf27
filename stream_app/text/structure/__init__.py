"""The role of each sentence: prose, heading, dateline or boilerplate."""
