"""What the console can be told. The command line fills these in."""

from dataclasses import dataclass, field
from pathlib import Path

from stream_app.console.marking.sheet import WordLimits
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Document, Options
from stream_app.messages.reader import DocumentReader


@dataclass(frozen=True)
class ConsoleSettings:
    """`reader`, `defaults`, `group` and `parser` should be the workers' own."""

    kafka: KafkaSettings
    marks: Path
    extract_words: WordLimits
    samples: tuple[Document, ...]  # what a network is tried on, to chart it
    reader: DocumentReader = field(default_factory=DocumentReader)
    defaults: Options = field(default_factory=Options)
    group: str = ""
    parser: str | None = None
