"""The flags that give each input topic a shape of its own."""

from typing import Annotated

from stream_app.cli.options.documents import READING, Reader, flag, parse_fields, with_shape
from stream_app.cli.options.groups import option_group
from stream_app.errors import UserError

FORMATS = ("json", "html", "plain-text")


def build_topic_reader(
    reader: Reader,
    topic_field: Annotated[
        list[str] | None,
        flag("topic-field", "--field for one topic. Repeatable.", READING, metavar="TOPIC:NAME=PATH"),
    ] = None,
    topic_format: Annotated[
        list[str] | None,
        flag("topic-format", "json, html or plain-text. Repeatable.", READING, metavar="TOPIC:FORMAT"),
    ] = None,
) -> Reader:
    from stream_app.messages.codecs.codec import JSON, PLAIN_TEXT
    from stream_app.messages.reader import DocumentReader

    pairs = _by_topic(topic_field, "--topic-field takes TOPIC:NAME=PATH, as in wire:text=body")
    formats = _by_topic(topic_format, "--topic-format takes TOPIC:FORMAT, as in wire:html")
    shared = {name: paths[::-1] for name, paths in reader.fields.paths.items()}
    for topic in pairs | formats:
        own, kind = parse_fields(pairs.get(topic, ())), formats[topic][-1] if topic in formats else None
        if kind not in (None, *FORMATS):
            raise UserError(f"--topic-format: {kind!r} is not one of {', '.join(FORMATS)}")
        codec = reader.codec if kind is None else PLAIN_TEXT if kind == "plain-text" else JSON
        if own and codec is PLAIN_TEXT:
            raise UserError(f"--topic-field needs JSON, but the topic {topic} is read as plain text")
        reader.by_topic[topic] = DocumentReader(
            {} if codec is PLAIN_TEXT else {**shared, **own},
            codec,
            reader.max_bytes,
            reader.html if kind is None else kind == "html",
            reader.limit.html,
            reader.html_as,
        )
    return reader


def _by_topic(values: list[str] | None, usage: str) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for value in values or ():
        topic, _, rest = value.partition(":")
        if not topic or not rest or "=" in topic:
            raise UserError(f"{usage}, not {value!r}")
        grouped.setdefault(topic, []).append(rest)
    return grouped


with_topic_reader = option_group("reader", with_shape(build_topic_reader))
