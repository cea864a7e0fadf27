"""The console's settings. The command line fills them in."""

from dataclasses import dataclass, field
from pathlib import Path

from stream_app.console.marking.documents import WordLimits
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Document, Options
from stream_app.messages.reader import DocumentReader
from stream_app.stories.settings import StorySettings


@dataclass(frozen=True)
class ConsoleSettings:
    """`reader`, `defaults`, `group`, `parser` and `story_language` should be the workers' own."""

    kafka: KafkaSettings
    marks: Path
    extract_words: WordLimits
    samples: tuple[Document, ...]  # A model's network is run on these to chart what it looks for.
    reader: DocumentReader = field(default_factory=DocumentReader)
    defaults: Options = field(default_factory=Options)
    group: str = ""
    parser: str | None = None
    story_language: str | None = None

    @property
    def stories(self) -> StorySettings:
        return StorySettings(language=self.story_language, budget=self.defaults.budget)
