"""Counts what each model in use has handled, and how far the shadow agrees with the default."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from typing import Literal

from aiokafka import ConsumerRecord

from stream_app.control.state import RouteKey
from stream_app.messages.status import Handled, RecordPlace

EXAMPLES = 3

Role = Literal["default", "canary", "shadow"] | RouteKey


class Usage:
    """Any thread may add to it."""

    def __init__(self, observe_agreement: Callable[[float], None] = lambda share: None) -> None:
        self._observe_agreement = observe_agreement
        self._lock = threading.Lock()
        self._counts: Counter[tuple[Role, bool]] = Counter()
        self._agreement_sum = 0.0
        self._examples: dict[Role, deque[tuple[str, int, int, int]]] = {
            "canary": deque(maxlen=EXAMPLES),
            "shadow": deque(maxlen=EXAMPLES),
        }

    def count(self, role: Role, failed: bool) -> None:
        with self._lock:
            self._counts[role, failed] += 1

    def count_comparison(self, share: float) -> None:
        self._observe_agreement(share)
        with self._lock:
            self._counts["shadow", False] += 1
            self._agreement_sum += share

    def add_example(self, role: Role, record: object) -> None:
        """A document that came over HTTP has no place, and is not kept."""
        if isinstance(record, ConsumerRecord):
            with self._lock:
                self._examples[role].append((record.topic, record.partition, record.offset, record.timestamp))

    def handled(self, role: Role) -> Handled:
        with self._lock:
            failures = self._counts[role, True]
            return Handled(documents=self._counts[role, False] + failures, failures=failures)

    def agreement(self) -> tuple[int, float | None]:
        """The number of documents compared, and their mean."""
        with self._lock:
            documents = self._counts["shadow", False]
            return documents, self._agreement_sum / documents if documents else None

    def examples(self, role: Role) -> list[RecordPlace]:
        with self._lock:
            return [
                RecordPlace(topic=topic, partition=partition, offset=offset, timestamp_ms=timestamp)
                for topic, partition, offset, timestamp in self._examples[role]
            ]
