"""Goes back from a feed item to its document, by the summary's `source.*` headers."""

from typing import NamedTuple

from aiokafka import ConsumerRecord

from stream_app.console.errors import Gone
from stream_app.console.live.addresses import fetch_record
from stream_app.console.live.summaries import SummaryRecord, read_summary
from stream_app.errors import DocumentError, UserError
from stream_app.kafka.headers import SOURCE_OFFSET, SOURCE_PARTITION, SOURCE_TOPIC, header_number, header_text
from stream_app.kafka.reader import open_reader
from stream_app.kafka.registry.reading import as_json
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Document
from stream_app.messages.html_document import as_plain_text
from stream_app.messages.reader import DocumentReader

_ADVICE = "start the console with the workers' --field, --plain-text, --html and --schema-registry flags"


class Original(NamedTuple):
    summary: SummaryRecord
    record: ConsumerRecord

    def document(self, reader: DocumentReader) -> Document:
        try:
            document = reader.for_topic(self.record.topic).parse(self.record.value, str(self.summary.id))
        except DocumentError as error:
            raise UserError(f"cannot read the document ({error}); {_ADVICE}") from None
        # The input topic may have been emptied and filled again, while the summary stayed.
        text, sentences = as_plain_text(document).text, self.summary.sentences
        if sentences and not any(sentence.text in text for sentence in sentences):
            raise Gone(f"the broker now has another text in its place; if that cannot be, {_ADVICE}")
        return document


async def fetch_original(kafka: KafkaSettings, item: str) -> Original:
    record = await fetch_record(kafka, kafka.summaries_topic, item)
    if record is None or (summary := read_summary(await as_json(kafka, record))) is None:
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
