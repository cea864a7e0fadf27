"""Batches records without holding any back while a slow pipe fills the rest of a batch."""

from collections.abc import Iterable
from threading import Condition, Thread

from stream_app.sources.record import Record

BATCH_BYTES = 500_000
BATCH_RECORDS = 500


class ReadAhead:
    """Reads one batch ahead, on a thread that does not keep the program from ending."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._changed = Condition()
        self._batch: list[Record] = []
        self._bytes = 0
        self._ended = False
        self._failure: Exception | None = None
        Thread(target=self._read, args=(records,), daemon=True).start()

    def take(self, timeout: float | None = None) -> list[Record] | None:
        """What has been read since the last call: empty if nothing came in time, and None at the end."""
        with self._changed:
            self._changed.wait_for(lambda: self._batch or self._ended, timeout)
            batch, self._batch, self._bytes = self._batch, [], 0
            self._changed.notify()
            if batch or not self._ended:
                return batch
        if self._failure:
            raise self._failure
        return None

    def _is_not_full(self) -> bool:
        return self._bytes < BATCH_BYTES and len(self._batch) < BATCH_RECORDS

    def _read(self, records: Iterable[Record]) -> None:
        try:
            for record in records:
                with self._changed:
                    self._changed.wait_for(self._is_not_full)
                    self._batch.append(record)
                    self._bytes += record.size
                    self._changed.notify()
        except Exception as error:
            self._failure = error
        with self._changed:
            self._ended = True
            self._changed.notify()
