"""Decodes record batches for aiokafka, so that none can stop a reader or fill its memory.

aiokafka's own decoder expands a compressed batch to any size. It raises on a header name that is not UTF-8,
and on the empty transaction marker that compaction leaves (KAFKA-7467). Java clients read both.
"""

import mmap
import struct
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import cramjam
from aiokafka.codec import snappy_decode
from aiokafka.record.default_records import DefaultRecordBase, DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords

MAX_BATCH_BYTES = 64 * 2**20
# Once a partition's fetch has expanded to this size, its other batches are left for the next fetch.
MAX_FETCH_BYTES = 4 * 2**20

_HEADER_BYTES = DefaultRecordBase.HEADER_STRUCT.size
_LENGTH = slice(8, 12)  # Where a batch's header gives the length of the rest of the batch.
_MAGIC_AT, _CODEC_AT = 16, 22
_DECOMPRESSORS = {
    DefaultRecordBase.CODEC_GZIP: cramjam.gzip,
    DefaultRecordBase.CODEC_LZ4: cramjam.lz4,
    DefaultRecordBase.CODEC_ZSTD: cramjam.zstd,
}
_COMMIT_MARKER = SimpleNamespace(key=struct.pack(">hh", 0, 1))


class Unreadable(bytes):
    """The empty value that each offset of a refused batch gets, so that the offset is not lost in silence."""

    code = "batch_too_large"
    cause = f"its batch does not decompress to {MAX_BATCH_BYTES // 2**20} MiB or less"


class Batches:
    """Takes the place of aiokafka's `MemoryRecords`: the batches of one partition in one fetch."""

    def __init__(self, fetched: bytes) -> None:
        self._decoder, self._rest = MemoryRecords(fetched), memoryview(fetched)
        self.size_in_bytes = self._decoder.size_in_bytes
        self.expanded_bytes = 0

    def has_next(self) -> bool:
        return self.expanded_bytes < MAX_FETCH_BYTES and self._decoder.has_next()

    def next_batch(self) -> Any:
        batch, size = self._decoder.next_batch(), _LENGTH.stop + int.from_bytes(self._rest[_LENGTH])
        raw, self._rest = self._rest[:size], self._rest[size:]
        # The formats from before Kafka 0.11 have neither headers nor transactions.
        return _Batch(batch, raw, self) if raw[_MAGIC_AT] >= 2 else batch


class _Batch:
    def __init__(self, batch: Any, raw: memoryview, fetch: Batches) -> None:
        self._batch, self._raw, self._fetch = batch, raw, fetch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __next__(self) -> Any:
        """A control batch's marker. Compaction removes it only after all the records that it aborted."""
        return next(self._batch, _COMMIT_MARKER)

    def __iter__(self) -> Iterator[Any]:
        batch, raw = self._batch, self._raw
        if batch.compression_type:
            if (expanded := _decompress(raw, batch.compression_type)) is None:
                self._fetch.expanded_bytes += MAX_BATCH_BYTES
                yield from self._placeholders()
                return
            self._fetch.expanded_bytes += len(expanded)
            batch, raw = DefaultRecordBatch(expanded), expanded
        try:
            yield from batch
        except UnicodeDecodeError:
            # Decode the batch again, in Python. The fetcher skips the offsets that it already has.
            again = iter(_DefaultRecordBatchPy(raw))
            again._buffer = _Replacing(again._buffer)
            yield from again

    def _placeholders(self) -> Iterator[Any]:
        times = {"timestamp": self._batch.max_timestamp, "timestamp_type": self._batch.timestamp_type}
        for offset in range(self._batch.base_offset, self._batch.next_offset):
            yield SimpleNamespace(
                offset=offset, key=None, value=Unreadable(), headers=(), checksum=None, **times
            )


def _decompress(raw: memoryview, codec: int) -> memoryview | None:
    """The same batch without compression, or None if it is damaged or passes the limit."""
    # An anonymous map takes memory only for the pages that are written.
    batch = memoryview(mmap.mmap(-1, _HEADER_BYTES + MAX_BATCH_BYTES, flags=mmap.MAP_PRIVATE))
    try:
        if codec == DefaultRecordBase.CODEC_SNAPPY:
            # Snappy cannot expand by more than 22 times, so its size is checked afterwards.
            size = len(records := snappy_decode(bytes(raw[_HEADER_BYTES:])))
            batch[_HEADER_BYTES : _HEADER_BYTES + size] = records
        else:
            size = _DECOMPRESSORS[codec].decompress_into(raw[_HEADER_BYTES:], batch[_HEADER_BYTES:])
    except (cramjam.DecompressionError, KeyError, ValueError, struct.error):
        return None
    batch[:_HEADER_BYTES] = raw[:_HEADER_BYTES]
    batch[_CODEC_AT] &= ~DefaultRecordBase.CODEC_MASK
    return batch[: _HEADER_BYTES + size]


class _Replacing(bytearray):
    """Decodes bad bytes as U+FFFD, as Java clients do."""

    def __getitem__(self, where: Any) -> Any:
        part = super().__getitem__(where)
        return _Replacing(part) if isinstance(where, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
