"""Goes back from a feed item to its document, by the summary's `source.*` headers."""

from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from stream_app.console.errors import Gone
from stream_app.console.live.summaries import Published, read_summary
from stream_app.errors import DocumentError, UserError
from stream_app.kafka.clients import open_reader
from stream_app.kafka.dead_letters import DeadLetter
from stream_app.kafka.processing.output_records import SOURCE_OFFSET, SOURCE_PARTITION, SOURCE_TOPIC
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader

ITEM_PATTERN = r"^[0-9]{1,9}-[0-9]{1,18}$"


class Original(NamedTuple):
    summary: Published
    record: ConsumerRecord

    def document(self, reader: DocumentReader) -> Document:
        try:
            return reader.parse(self.record.value, str(self.summary.id))
        except DocumentError as error:
            advice = "start the console with the workers' --field, --plain-text and --html flags"
            raise UserError(f"cannot read the document ({error}); {advice}") from None


async def fetch_original(kafka: KafkaSettings, item: str) -> Original:
    partition, offset = map(int, item.split("-"))
    record = await _fetch(kafka, TopicPartition(kafka.summaries_topic, partition), offset)
    if record is None or (summary := read_summary(record)) is None:
        raise Gone(f"this summary is no longer on {kafka.summaries_topic}")
    headers = DeadLetter(record)
    topic = headers.text(SOURCE_TOPIC)
    source_partition, source_offset = headers.number(SOURCE_PARTITION), headers.number(SOURCE_OFFSET)
    if source_partition is None or source_offset is None:
        raise Gone("this summary has no source headers, so its document cannot be found")
    # Otherwise whoever can write a summary could have the console read out any topic.
    if topic not in kafka.documents_topics:
        raise UserError(f"the document is on {topic[:249]!r}; name that topic with --documents-topic")
    if (source := await _fetch(kafka, TopicPartition(topic, source_partition), source_offset)) is None:
        place = f"offset {source_offset} of {topic}, partition {source_partition}"
        raise Gone(f"the document is gone: the broker no longer has {place}")
    return Original(summary, source)


async def _fetch(kafka: KafkaSettings, partition: TopicPartition, offset: int) -> ConsumerRecord | None:
    async with open_reader(kafka, partition.topic, from_start=False) as reader:
        if partition not in reader.assignment():
            return None
        reader.assign([partition])
        start = (await reader.beginning_offsets([partition]))[partition]
        end = (await reader.end_offsets([partition]))[partition]
        return await _record_at(reader, partition, offset) if start <= offset < end else None


async def _record_at(
    reader: AIOKafkaConsumer, partition: TopicPartition, offset: int
) -> ConsumerRecord | None:
    """Compaction and transactions leave offsets that have no record."""
    reader.seek(partition, offset)
    while await reader.position(partition) <= offset:
        for record in (await reader.getmany(timeout_ms=100, max_records=1)).get(partition, ()):
            return record if record.offset == offset else None
    return None
