"""Groups documents into stories, finds copies and new facts, and summarizes each story."""
