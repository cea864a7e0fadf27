"""Short fictional news stories in ten scripts, and one story that develops."""

import json
from pathlib import Path
from typing import Any

from stream_app.messages.document import Document

STORIES_FILE = Path(__file__).with_name("stories.jsonl")
DEVELOPING_FILE = Path(__file__).with_name("developing.jsonl")


def load_stories() -> list[dict[str, Any]]:
    return [json.loads(line) for line in STORIES_FILE.read_bytes().splitlines()]


def load_developing_story() -> list[dict[str, Any]]:
    """A first report, two copies of it, another outlet's report and a correction."""
    return [json.loads(line) for line in DEVELOPING_FILE.read_bytes().splitlines()]


def story_documents() -> tuple[Document, ...]:
    return tuple(map(Document.checked, load_stories()))
