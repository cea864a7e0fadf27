"""Goes back from a feed item to its document, by the summary's `source.*` headers."""

from typing import NamedTuple

from aiokafka import ConsumerRecord

from stream_app.console.errors import Gone
from stream_app.console.live.summaries import SummaryRecord, read_summary
from stream_app.errors import DocumentError, UserError
from stream_app.kafka.headers import SOURCE_OFFSET, SOURCE_PARTITION, SOURCE_TOPIC, header_number, header_text
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader

ITEM_PATTERN = r"^[0-9]{1,9}-[0-9]{1,18}$"


class Original(NamedTuple):
    summary: SummaryRecord
    record: ConsumerRecord

    def document(self, reader: DocumentReader) -> Document:
        try:
            return reader.parse(self.record.value, str(self.summary.id))
        except DocumentError as error:
            advice = "start the console with the workers' --field, --plain-text and --html flags"
            raise UserError(f"cannot read the document ({error}); {advice}") from None


async def fetch_original(kafka: KafkaSettings, item: str) -> Original:
    summary_partition, summary_offset = map(int, item.split("-"))
    async with open_reader(kafka, kafka.summaries_topic) as reader:
        record = await reader.record_at(summary_offset, summary_partition)
    if record is None or (summary := read_summary(record)) is None:
        raise Gone(f"this summary is no longer on {kafka.summaries_topic}")
    topic = header_text(record, SOURCE_TOPIC)
    partition, offset = header_number(record, SOURCE_PARTITION), header_number(record, SOURCE_OFFSET)
    if partition is None or offset is None:
        raise Gone("this summary has no source headers, so its document cannot be found")
    # Otherwise whoever can write a summary could have the console read out any topic.
    if topic not in kafka.documents_topics:
        raise UserError(f"the document is on {topic[:249]!r}; name that topic with --documents-topic")
    async with open_reader(kafka, topic) as reader:
        source = await reader.record_at(offset, partition)
    if source is None:
        place = f"offset {offset} of {topic}, partition {partition}"
        raise Gone(f"the document is gone: the broker no longer has {place}")
    return Original(summary, source)
