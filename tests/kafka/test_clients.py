import asyncio
import shutil
import subprocess

import pytest

from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable, close, start_producer
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics
from tests.fixtures.brokers import consume, free_port, produce
from tests.fixtures.requirements import require


def test_what_is_produced_is_read(broker):
    produce(broker, broker.control_topic, [b"one", b"two"])
    assert [record.value for record in consume(broker, broker.control_topic)] == [b"one", b"two"]


@pytest.mark.slow
@pytest.mark.parametrize("compression", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_a_header_name_that_is_not_utf_8_does_not_stop_a_reader(apache_kafka, compression):
    kafka = apache_kafka
    require(shutil.which("kcat"), "kcat is missing")
    kcat = ["kcat", "-P", "-b", kafka.broker, "-t", kafka.control_topic, "-z", compression, "-H"]
    values = [b"%d" % number * 200 for number in range(3)]
    for header in (b"a=1", b"b\xff=1", b"c=1"):
        subprocess.run([*kcat, header], input=b"\n".join(values), check=True)
    found = [(record.headers[0][0], record.value) for record in consume(kafka, kafka.control_topic)]
    assert found == [(name, value) for name in ("a", "b\ufffd", "c") for value in values]


async def test_a_reader_finds_ranges_and_single_records_in_any_partition(broker):
    topic = broker.summaries_topic
    for partition in (1, 4):
        values = [b"%d-%d" % (partition, offset) for offset in range(5)]
        await asyncio.to_thread(produce, broker, topic, values, partition=partition)
    async with open_reader(broker, topic) as reader:
        assert [each.value async for page in reader.between(1, 3, 4) for each in page] == [b"4-1", b"4-2"]
        assert (await reader.record_at(3, 1)).value == b"1-3"
        assert [await reader.record_at(5, 1), await reader.record_at(0, 99)] == [None, None]


def test_reading_a_missing_topic_names_it(broker):
    with pytest.raises(UserError, match="the topic absent does not exist"):
        consume(broker, "absent")


def test_a_broker_that_is_not_there_is_named():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(BrokerUnreachable, match=f"cannot reach a broker at {address}"):
        asyncio.run(ensure_topics(KafkaSettings(broker=address)))


async def test_a_producer_that_is_slow_to_close_does_not_cancel_its_caller(embedded_kafka):
    producer = await start_producer(embedded_kafka)
    never_closed = asyncio.get_running_loop().create_future()
    for connection in producer.client._conns.values():
        connection._closed_fut = never_closed
    await close(producer)
    assert never_closed.cancelled()
