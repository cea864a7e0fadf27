"""The entries of RSS, Atom and JSON feeds, as documents. Nothing is fetched."""
