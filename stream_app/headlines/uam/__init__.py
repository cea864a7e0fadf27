"""The UAM paper's own headline method (sections 3 and 4), which needs an English parser."""
