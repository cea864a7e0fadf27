"""Language detection, and each language's word lists."""
