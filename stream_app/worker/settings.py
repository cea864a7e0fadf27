"""A worker's settings. The command line fills them in."""

from dataclasses import dataclass, field

from stream_app.errors import UserError
from stream_app.kafka.settings import GroupSettings, Security
from stream_app.messages.document import Options
from stream_app.messages.reader import DocumentReader
from stream_app.stories.settings import StorySettings


@dataclass(frozen=True)
class WorkerSettings(GroupSettings):
    reader: DocumentReader = field(default_factory=DocumentReader)
    defaults: Options = field(default_factory=Options)
    model: str = "default"
    parser: str | None = None
    processes: int = 1
    alerts: bool = False
    summaries_format: str = "json"
    stories: StorySettings | None = None
    stories_by: str | None = None
    embeddings: str | None = None
    http_host: str = "127.0.0.1"
    http_port: int = 6066
    stall_timeout: float = 60

    @property
    def topics(self) -> tuple[str, ...]:
        """Those that this worker uses. It needs no rights on any other."""
        return (*self.kafka.topics, *self._optional_topics)

    @property
    def stories_group(self) -> str:
        return f"{self.group_id}.stories"

    @property
    def _optional_topics(self) -> tuple[str, ...]:
        alerts = (self.kafka.alerts_topic,) if self.alerts else ()
        return alerts + (self.kafka.story_topics if self.stories else ())

    def __post_init__(self) -> None:
        self.kafka.check_topics(*self._optional_topics)
        if self.summaries_format == "avro" and not self.kafka.registry:
            raise UserError("--summaries-format avro needs --schema-registry")
        self.reader.use_registry(self.kafka.registry)
        if (self.stories_by or self.embeddings) and not self.stories:
            raise UserError("--stories-by and --embeddings need --stories")
        if self.embedded and (self.exactly_once or self.processes > 1 or self.kafka.security != Security()):
            raise UserError("--exactly-once, --processes, TLS and SASL need Apache Kafka, not --embedded")
