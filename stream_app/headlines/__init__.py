"""The default headline method, which needs no parser and no language tag."""
