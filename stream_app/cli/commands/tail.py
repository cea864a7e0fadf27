"""`muse-stream tail`"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stream_app.cli.options.documents import flag
from stream_app.cli.options.files import AsJson
from stream_app.cli.options.registry import with_kafka_and_registry
from stream_app.cli.options.watchlist import Watch
from stream_app.cli.output.terminal import warn
from stream_app.errors import DocumentError
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from aiokafka import ConsumerRecord

commands = typer.Typer()


@commands.command()
@with_kafka_and_registry
def tail(
    kafka: KafkaSettings,
    only_new: Annotated[bool, flag("only-new", "Skip what the topic already holds.")] = False,
    count: Annotated[int | None, flag("count", "Stop after this many summaries.", min=1, metavar="N")] = None,
    watch: Watch = None,
    as_json: AsJson = False,
) -> None:
    """Watch the summaries, from the oldest that the broker has."""
    import asyncio

    from stream_app.cli.output.summaries import summary_printer

    asyncio.run(_follow(kafka, only_new, count or sys.maxsize, watch or [], summary_printer(as_json)))


async def _follow(
    kafka: KafkaSettings, only_new: bool, left: int, watch: list[str], show: Callable[[bytes], None]
) -> None:
    from stream_app.kafka.following import open_follower
    from stream_app.kafka.topics import ensure_topics
    from stream_app.messages.codecs.framing import schema_id
    from stream_app.messages.watched import is_watched

    await ensure_topics(kafka, kafka.summaries_topic)
    async with open_follower(kafka, kafka.summaries_topic, warn, only_new) as follower:
        if sys.stderr.isatty() or only_new:
            typer.echo(f"Watching {kafka.summaries_topic}. Ctrl-C stops.", err=True)
        while left:
            for record in await follower.poll():
                record = await _decoded(kafka, record)
                if (message := _summary(record.value or b"")) is None:
                    needs_flag = not kafka.registry and schema_id(record.value) is not None
                    hint = "; for Avro, add --schema-registry URL" * needs_flag
                    warn(f"partition {record.partition}, offset {record.offset}: not a summary{hint}")
                elif not watch or is_watched(message, watch):
                    show(b" ".join(record.value.splitlines()) + b"\n")
                    if not (left := left - 1):
                        break


async def _decoded(kafka: KafkaSettings, record: "ConsumerRecord") -> "ConsumerRecord":
    """Waits for a registry that is down, so that no summary is passed over."""
    import asyncio

    from stream_app.kafka.registry.errors import RegistryUnavailable
    from stream_app.kafka.registry.reading import as_json

    told = ""
    while True:
        try:
            return await as_json(kafka, record)
        except RegistryUnavailable as error:
            if told != str(error):
                warn(f"{(told := str(error))}; still trying")
        await asyncio.sleep(1)


def _summary(value: bytes) -> dict[str, Any] | None:
    """Any client can write to the topic, and the output must stay JSON Lines."""
    from stream_app.messages.codecs.codec import parse_object

    try:
        message = parse_object(value)
    except DocumentError:
        return None
    return message if "summary" in message else None
