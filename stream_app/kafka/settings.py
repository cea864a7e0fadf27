"""The settings of Kafka clients. Commands import this at start, so its own imports stay light."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.kafka.registry.client import SchemaRegistry

SASL_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER")
_ADDRESS = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", re.ASCII)
_TOPIC = re.compile(r"[\w.-]{1,249}", re.ASCII)


@dataclass(frozen=True)
class OAuth:
    """Where the tokens of SASL/OAUTHBEARER come from: a file, or an identity provider."""

    token_file: Path | None = None
    token_url: str = ""
    client_id: str = ""
    client_secret: str = field(default="", repr=False)
    scope: str = ""
    audience: str = ""
    ca_file: Path | None = None
    extensions: tuple[tuple[str, str], ...] = ()

    def check(self) -> None:
        client = (self.token_url, self.client_id, self.client_secret)
        if any(client) if self.token_file else not all(client):
            raise UserError(
                "OAUTHBEARER needs either --oauth-token-file, or --oauth-token-url, --oauth-client-id and "
                "a secret in --oauth-client-secret-file or MUSE_STREAM_OAUTH_CLIENT_SECRET"
            )
        if self.token_url and not _is_plain_url(self.token_url):
            raise UserError("--oauth-token-url must begin with https:// or http://, and hold no login")
        for name, value in self.extensions:
            if not re.fullmatch("[A-Za-z]+=[ -~]+", f"{name}={value}") or name == "auth":
                raise UserError("--oauth-extension must be NAME=VALUE, with only letters in the name")


def _is_plain_url(text: str) -> bool:
    try:
        url = urlsplit(text)
    except ValueError:
        return False
    return url.scheme in ("http", "https") and _is_address(url.netloc)


def _is_address(text: str) -> bool:
    match = _ADDRESS.fullmatch(text)
    return match is not None and 0 < int(match[1] or 1) < 65536


@dataclass(frozen=True)
class Security:
    tls: bool = False
    tls_ca_file: Path | None = None
    tls_cert_file: Path | None = None
    tls_key_file: Path | None = None
    tls_key_password: str | None = field(default=None, repr=False)
    sasl_mechanism: str | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    oauth: OAuth = field(default_factory=OAuth)

    def __post_init__(self) -> None:
        if self.tls_key_file and not self.tls_cert_file:
            raise UserError("--tls-key-file needs --tls-cert-file")
        if self.sasl_mechanism and self.sasl_mechanism not in SASL_MECHANISMS:
            raise UserError(f"--sasl-mechanism must be one of {', '.join(SASL_MECHANISMS)}")
        sasl = (self.sasl_mechanism, self.sasl_username, self.sasl_password)
        if self.sasl_mechanism == "OAUTHBEARER":
            self.oauth.check()
        elif self.oauth != OAuth():
            raise UserError("the --oauth settings need --sasl-mechanism OAUTHBEARER")
        elif any(sasl) and not all(sasl):
            raise UserError(
                "SASL needs --sasl-mechanism, --sasl-username, and a password in "
                "--sasl-password-file or MUSE_STREAM_SASL_PASSWORD"
            )

    @property
    def uses_tls(self) -> bool:
        return self.tls or bool(self.tls_ca_file or self.tls_cert_file)


@dataclass(frozen=True)
class KafkaSettings:
    """A topic that is left empty is named after the prefix."""

    broker: str = "localhost:9092"
    prefix: str = "muse"
    documents_topics: tuple[str, ...] = ()
    summaries_topic: str = ""
    dead_letters_topic: str = ""
    control_topic: str = ""
    status_topic: str = ""
    security: Security = field(default_factory=Security)
    alerts_topic: str = ""
    stories_topic: str = ""
    registry: "SchemaRegistry | None" = None

    def __post_init__(self) -> None:
        for role in ("summaries", "dead-letters", "control", "status", "alerts", "stories"):
            name = f"{role.replace('-', '_')}_topic"
            object.__setattr__(self, name, getattr(self, name) or f"{self.prefix}.{role}")
        inputs = tuple(dict.fromkeys(self.documents_topics)) or (f"{self.prefix}.documents",)
        object.__setattr__(self, "documents_topics", inputs)
        self._check_addresses()
        self.check_topics()

    @property
    def addresses(self) -> list[str]:
        return [address.strip() for address in self.broker.split(",")]

    @property
    def topics(self) -> tuple[str, ...]:
        outputs = (self.summaries_topic, self.dead_letters_topic)
        return (*self.documents_topics, *outputs, self.control_topic, self.status_topic)

    @property
    def optional_topics(self) -> tuple[str, ...]:
        """Those that only some flags and commands bring into use."""
        return (self.alerts_topic, self.undelivered_topic, *self.story_topics)

    @property
    def undelivered_topic(self) -> str:
        """Where `notify` keeps the alerts that a webhook has not taken."""
        return f"{self.alerts_topic}-undelivered"

    @property
    def story_topics(self) -> tuple[str, ...]:
        return (self.stories_topic, self.signatures_topic, self.changelog_topic)

    @property
    def signatures_topic(self) -> str:
        """What the summarizing stage tells the story stage about each document."""
        return f"{self.stories_topic}-signatures"

    @property
    def changelog_topic(self) -> str:
        """The state of the story stage."""
        return f"{self.stories_topic}-changelog"

    def check_topics(self, *more: str) -> None:
        """`more` are the optional topics that are in use."""
        topics = (*self.topics, *more)
        for name in (self.prefix, *topics):
            if not _TOPIC.fullmatch(name):
                raise UserError(f"{name!r} cannot name a topic: use up to 249 of a-z, A-Z, 0-9, . _ and -")
            if topics.count(name) > 1:
                raise UserError(f"the topic {name} is given two roles; each needs a topic of its own")

    def _check_addresses(self) -> None:
        if not all(map(_is_address, self.addresses)):
            raise UserError("--broker must be HOST:PORT, or several with commas between them")


@dataclass(frozen=True)
class GroupSettings:
    """How a member of a consumer group reads and delivers."""

    kafka: KafkaSettings = field(default_factory=KafkaSettings)
    group: str = ""
    embedded: bool = False
    exactly_once: bool = False
    session_timeout: float = 10
    record_timeout: int = 60

    @property
    def group_id(self) -> str:
        return self.group or self.kafka.prefix
