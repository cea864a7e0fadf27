"""A record of the summaries topic, as the console reads it. Any client may have written it."""

import json
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRecord
from pydantic import BaseModel


class ChosenSentence(BaseModel):
    index: int
    start: int
    end: int
    text: str
    rank: int


class Hit(BaseModel):
    start: int
    end: int


class SummaryRecord(BaseModel):
    """Unknown fields are ignored, so that an older console can read a newer worker."""

    id: Any = None
    script: str
    model: str
    summary: str
    sentences: list[ChosenSentence]
    sentence_count: int
    headline: str = ""
    keywords: list[str] = []
    watchlist: list[str] = []
    lists: list[str] = []
    matches: list[Hit] = []
    lang: str = ""
    source: str = ""


def read_summary(record: ConsumerRecord) -> SummaryRecord | None:
    with suppress(ValueError, RecursionError):
        return SummaryRecord.model_validate(json.loads(record.value or b""))
    return None
