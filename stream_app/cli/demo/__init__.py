"""The demo. The news in its `.jsonl` files is fiction, written by a language model."""
