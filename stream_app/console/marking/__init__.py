"""Reference extracts made by people, after the TAHA tool of the MUSE paper."""
