import asyncio
import shutil
import subprocess

import pytest

from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable, open_reader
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


def test_a_reader_at_the_end_sees_only_what_comes_later(broker):
    async def read():
        async with open_reader(broker, broker.control_topic, from_start=False) as reader:
            await asyncio.to_thread(produce, broker, broker.control_topic, [b"new"])
            return (await reader.getone()).value

    produce(broker, broker.control_topic, [b"old"])
    assert asyncio.run(read()) == b"new"


def test_reading_a_missing_topic_names_it(broker):
    with pytest.raises(UserError, match="the topic absent does not exist"):
        consume(broker, "absent")


def test_a_broker_that_is_not_there_is_named():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(BrokerUnreachable, match=f"cannot reach a broker at {address}"):
        asyncio.run(ensure_topics(KafkaSettings(broker=address)))
