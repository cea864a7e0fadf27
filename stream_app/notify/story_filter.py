"""Tells an alert that is news from one that repeats its story. In doubt, an alert is news."""

import asyncio
import time
from collections import OrderedDict
from typing import NamedTuple, TypeVar

from aiokafka import ConsumerRecord
from pydantic import TypeAdapter, ValidationError

from stream_app.kafka.headers import SOURCE_OFFSET, SOURCE_PARTITION, SOURCE_TOPIC, header_text
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.alert import AlertMessage
from stream_app.messages.story import StoryEvent

KEPT_EVENTS = 100_000
# How long after its alert a story event may come.
LATEST_SECONDS = 30

_EVENT = TypeAdapter(StoryEvent)

Value = TypeVar("Value")


class _Event(NamedTuple):
    story: str
    adds_something: bool


class StoryFilter:
    def __init__(self, kafka: KafkaSettings) -> None:
        self._kafka = kafka
        self._events: OrderedDict[str, _Event] = OrderedDict()  # by `_origin`
        self._merged_into: OrderedDict[str, str] = OrderedDict()
        self._posted: OrderedDict[str, set[tuple[str, str]]] = OrderedDict()  # lists and entries, by story
        self._caught_up = asyncio.Event()

    async def follow(self) -> None:
        """Keep the latest story events, until cancelled."""
        async with open_reader(self._kafka, self._kafka.stories_topic) as reader:
            starts, ends = await reader.starts(), await reader.ends()
            for number, end in ends.items():
                reader.seek(number, max(starts[number], end - KEPT_EVENTS // len(ends)))
            while True:
                for record in (records := await reader.poll()):
                    self._take(record)
                # The last offset may be a transaction's marker, which no record shows.
                if not records or all(reader.next_offsets[number] >= end for number, end in ends.items()):
                    self._caught_up.set()

    async def is_news(self, alert: AlertMessage, record: ConsumerRecord) -> bool:
        """Wait for the event of the alert's document. An alert that is news counts as posted from now on."""
        await self._caught_up.wait()
        deadline = min(record.timestamp / 1000, time.time()) + LATEST_SECONDS
        while (event := self._events.get(_origin(record, alert["id"]))) is None:
            if time.time() > deadline:
                return True
            await asyncio.sleep(0.05)
        story = self._merged_into.get(event.story, event.story)
        posted, hit = (
            self._posted.get(story, set()),
            {(alert["list"], each["name"]) for each in alert["entries"]},
        )
        _keep(self._posted, story, posted | hit)
        return event.adds_something or not hit <= posted

    def _take(self, record: ConsumerRecord) -> None:
        try:
            event = _EVENT.validate_json(record.value or b"")
        except ValidationError:
            return
        story = event["story"]
        _keep(self._events, _origin(record, event["id"]), _Event(story, bool(event["new"])))
        for other in event["merged"]:
            _keep(self._merged_into, other, story)
            if other in self._posted:
                _keep(self._posted, story, self._posted.pop(other) | self._posted.get(story, set()))


def _origin(record: ConsumerRecord, document_id: object) -> str:
    """The input record that an alert or event is about. An id alone may be used again, by an update."""
    return repr(
        [
            document_id,
            *(header_text(record, name) for name in (SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET)),
        ]
    )


def _keep(latest: OrderedDict[str, Value], key: str, value: Value) -> None:
    latest[key] = value
    latest.move_to_end(key)
    if len(latest) > KEPT_EVENTS:
        latest.popitem(last=False)
