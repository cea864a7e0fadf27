"""The documents that a watchlist is tried on: files, or else the latest on Kafka."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stream_app.cli.options.documents import Reader, flag
from stream_app.cli.options.files import Encoding, are_several, read_records
from stream_app.cli.options.groups import option_group
from stream_app.cli.options.registry import with_kafka_and_registry
from stream_app.cli.options.topic_shapes import with_topic_reader
from stream_app.cli.output.terminal import counted, warn
from stream_app.errors import DocumentError, UserError
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from stream_app.messages.analyzed import AnalyzedDocument
    from stream_app.messages.document import Document


@dataclass(frozen=True)
class Sample:
    kafka: KafkaSettings
    reader: Reader
    recent: Annotated[
        int, flag("recent", "Without files: how many of the topic's latest documents.", min=1, metavar="N")
    ] = 1000
    encoding: Encoding = None

    def read(self, paths: list[Path] | None, use: Callable[["AnalyzedDocument"], None]) -> None:
        """Pass each document to `use`. Those that cannot be read are counted in one warning."""
        import asyncio

        from stream_app.kafka.recent import recent_records
        from stream_app.messages.analyzed import analyze_document

        self.reader.use_registry(self.kafka.registry)
        problems: list[str] = []
        used = 0

        def take(place: str, decode: Callable[[], "Document"]) -> None:
            nonlocal used
            try:
                use(analyze_document(decode()))
                used += 1
            except DocumentError as error:
                problems.append(f"{place}: {error}")

        async def from_kafka() -> None:
            async for record in recent_records(self.kafka, self.kafka.documents_topics, self.recent):
                place = f"{record.topic}:{record.partition}:{record.offset}"
                take(place, partial(self.reader.for_topic(record.topic).parse, record.value, place))

        if paths:
            for each in read_records(paths, self.reader, self.encoding):
                take(each.place, partial(each.document, self.reader, are_several(paths)))
        else:
            asyncio.run(from_kafka())
        if problems:
            warn(f"{counted(len(problems), 'record')} could not be read; the first is {problems[0]}")
        if not used:
            raise UserError("there is no document to read" + ("" if paths else " on the topic; name a file"))


with_sample = option_group("sample", with_kafka_and_registry(with_topic_reader(Sample)))
