"""Short fictional news stories in ten scripts."""

import json
from pathlib import Path
from typing import Any

from stream_app.messages.document import Document

STORIES_FILE = Path(__file__).with_name("stories.jsonl")


def load_stories() -> list[dict[str, Any]]:
    return [json.loads(line) for line in STORIES_FILE.read_bytes().splitlines()]


def story_documents() -> tuple[Document, ...]:
    return tuple(map(Document.checked, load_stories()))
