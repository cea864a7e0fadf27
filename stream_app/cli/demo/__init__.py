"""The demo. The stories in `stories.jsonl` are fiction, written by a language model."""
