"""The input records that workers name in their status, as examples of a canary's or a shadow's work."""

from aiokafka import ConsumerRecord

from stream_app.console.errors import Gone
from stream_app.errors import UserError
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.status import RecordPlace

EXAMPLE_PATTERN = r"^[A-Za-z0-9._-]{1,249}:[0-9]{1,9}:[0-9]{1,18}:-?[0-9]{1,19}$"


def example_name(place: RecordPlace) -> str:
    """The name of the record in a URL."""
    return f"{place.topic}:{place.partition}:{place.offset}:{place.timestamp_ms}"


async def fetch_example(kafka: KafkaSettings, name: str) -> ConsumerRecord:
    topic, partition, offset, timestamp = name.split(":")
    if topic not in kafka.documents_topics:
        raise UserError(f"the document is on {topic!r}; name that topic with --documents-topic")
    async with open_reader(kafka, topic) as reader:
        record = await reader.record_at(int(offset), int(partition))
    # A broker that has started again empty gives the same offset to another record.
    if record is None or record.timestamp != int(timestamp):
        raise Gone(f"the broker no longer has offset {offset} of {topic}, partition {partition}")
    return record
