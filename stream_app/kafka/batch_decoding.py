"""Lets aiokafka read a record that has a header whose name is not UTF-8.

Brokers accept such a record and Java clients read it, with U+FFFD for the bad bytes. aiokafka raises, and
cannot skip it, so a single one would stop every reader of its topic for good. It has no hook for this.
"""

from collections.abc import Iterator
from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords

_LENGTH = slice(8, 12)  # Where a batch's header gives the length of the rest of the batch.


def tolerate_bad_header_names() -> None:
    fetcher.MemoryRecords = _Batches


class _Batches:
    """aiokafka's compiled decoder, with each batch's bytes kept beside it."""

    def __init__(self, fetched: bytes) -> None:
        self._decoder, self._rest = MemoryRecords(fetched), memoryview(fetched)
        self.has_next, self.size_in_bytes = self._decoder.has_next, self._decoder.size_in_bytes

    def next_batch(self) -> Any:
        batch, size = self._decoder.next_batch(), _LENGTH.stop + int.from_bytes(self._rest[_LENGTH])
        raw, self._rest = self._rest[:size], self._rest[size:]
        return batch if batch.is_control_batch else _Batch(batch, raw)


class _Batch:
    def __init__(self, batch: Any, raw: memoryview) -> None:
        self._batch, self._raw = batch, raw

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[Any]:
        try:
            yield from self._batch
        except UnicodeDecodeError:
            # Decode the batch again, in Python. The fetcher skips the offsets that it already has.
            again = iter(_DefaultRecordBatchPy(self._raw))
            again._buffer = _Replacing(again._buffer)
            yield from again


class _Replacing(bytearray):
    def __getitem__(self, where: Any) -> Any:
        part = super().__getitem__(where)
        return _Replacing(part) if isinstance(where, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
