"""Record batches that aiokafka's own decoder cannot read, or would expand without limit."""

import asyncio
from contextlib import suppress

import pytest
from aiokafka.errors import CorruptRecordException
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from hypothesis import given
from hypothesis import strategies as st

from stream_app.kafka.clients import close, open_producer, start_producer
from stream_app.kafka.protocol import batches
from stream_app.kafka.protocol.batches import Batches, Unreadable
from tests.fixtures.backlog import configure
from tests.fixtures.brokers import consume, wait_for

CODECS = {"gzip": 1, "snappy": 2, "lz4": 3, "zstd": 4}
codecs = pytest.mark.parametrize("codec", CODECS.values(), ids=CODECS)


def batch_of(values, codec):
    builder = DefaultRecordBatchBuilder(2, codec, False, -1, -1, -1, 2**30)
    for offset, value in enumerate(values):
        builder.append(offset, 0, None, value, [])
    return bytes(builder.build())


def values_in(fetched):
    decoder, values = Batches(fetched), []
    while decoder.has_next():
        values += [record.value for record in decoder.next_batch()]
    return values


@codecs
def test_a_batch_past_the_limit_gives_a_placeholder_for_each_offset(codec, monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", 10_000)
    assert values_in(batch_of([b"a" * 4000] * 2, codec)) == [b"a" * 4000] * 2
    assert [type(value) for value in values_in(batch_of([b"a" * 4000] * 3, codec))] == [Unreadable] * 3


@codecs
def test_one_fetch_stops_expanding_at_its_limit(codec):
    assert len(values_in(batch_of([b"a" * 2**20], codec) * 50)) == batches.MAX_FETCH_BYTES // 2**20


@given(
    st.sampled_from(list(CODECS.values())),
    st.lists(st.tuples(st.integers(61, 200), st.integers(0, 255)), max_size=4),
)
def test_damaged_compression_is_refused_or_named(codec, changes):
    damaged = bytearray(batch_of([b"The ferry left at dawn. " * 20] * 3, codec))
    for place, byte in changes:
        damaged[place % (len(damaged) - 61) + 61] = byte
    # A broker checks the records inside, so a batch that decompresses to broken ones cannot be stored.
    with suppress(CorruptRecordException):
        assert len(values_in(bytes(damaged))) == 3


@pytest.mark.slow
def test_a_transaction_marker_that_compaction_emptied_is_read_past(apache_kafka, monkeypatch):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    compaction = {"segment.ms": "100", "delete.retention.ms": "100", "min.cleanable.dirty.ratio": "0.001"}
    configure(kafka, topic, {"cleanup.policy": "compact", **compaction})
    markers, read_marker = [], batches._Batch.__next__
    monkeypatch.setattr(
        batches._Batch, "__next__", lambda batch: markers.append(read_marker(batch)) or markers[-1]
    )

    async def leave_a_marker():
        """Like Java's commits, fencing writes a marker with a new epoch, which compaction empties."""
        old = await start_producer(kafka, transactional_id=kafka.prefix)
        await old.begin_transaction()
        await old.send_and_wait(topic, b"aborted", b"key", 0)
        await close(await start_producer(kafka, transactional_id=kafka.prefix))
        await close(old)

    async def write():
        async with open_producer(kafka) as producer:
            await producer.send_and_wait(topic, b"kept", b"key", 0)

    def has_met_an_empty_marker():
        asyncio.run(write())  # Only a write rolls the segment, and only a rolled segment is cleaned.
        assert {record.value for record in consume(kafka, topic, 1)} == {b"kept"}
        return batches._COMMIT_MARKER in markers

    asyncio.run(leave_a_marker())
    wait_for(has_met_an_empty_marker, seconds=60, pause=0.3)
