"""How sentences relate: which are not the story, and which need others to be understood."""
