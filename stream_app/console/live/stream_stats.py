"""The stream's rate, its lag and its latest dead letters."""

from collections import deque
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from aiokafka import ConsumerRecord
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import BrokerResponseError

from stream_app.console.live.dead_letters import list_letter
from stream_app.kafka.reader import TopicReader

READINGS = 60
RATE_READINGS = 5
KEPT_DEAD_LETTERS = 20


class RateSample(NamedTuple):
    seconds: float
    arrived: int
    skipped: int


class StreamStats:
    def __init__(self) -> None:
        self.readings: deque[RateSample] = deque(maxlen=READINGS + RATE_READINGS)
        self.lag: int | None = None
        self._dead_letters: deque[dict[str, Any]] = deque(maxlen=KEPT_DEAD_LETTERS)

    def add_dead_letters(self, records: list[ConsumerRecord]) -> None:
        self._dead_letters.extendleft(map(list_letter, records[-KEPT_DEAD_LETTERS:]))

    def shown(self) -> dict[str, Any]:
        readings = list(self.readings)
        spans = [(readings[max(0, end - RATE_READINGS)], readings[end]) for end in range(1, len(readings))]
        rates = [(last.arrived - first.arrived) / (last.seconds - first.seconds) for first, last in spans]
        return {
            "rates": [round(rate, 2) for rate in rates[-READINGS:]],
            "skipping": any(one.skipped < two.skipped for one, two in pairwise(readings[-RATE_READINGS:])),
            "skipped": readings[-1].skipped if readings else 0,
            "lag": self.lag,
            "dead_letters": list(self._dead_letters),
        }


async def read_lag(documents: list[TopicReader], admin: AIOKafkaAdminClient, group: str) -> int | None:
    """How many documents the workers have not committed. None if the broker refuses to say."""
    with suppress(BrokerResponseError):
        return sum([await reader.lag(admin, group, await reader.ends()) for reader in documents])
    return None
