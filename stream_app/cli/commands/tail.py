"""`muse-stream tail`"""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from stream_app.cli.options.documents import flag
from stream_app.cli.options.files import AsJson
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.output.terminal import warn
from stream_app.errors import DocumentError
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()


@commands.command()
@with_kafka
def tail(
    kafka: KafkaSettings,
    only_new: Annotated[bool, flag("only-new", "Skip what the topic already holds.")] = False,
    count: Annotated[int | None, flag("count", "Stop after this many summaries.", min=1, metavar="N")] = None,
    as_json: AsJson = False,
) -> None:
    """Watch the summaries, from the oldest that the broker has."""
    import asyncio

    from stream_app.cli.output.summaries import summary_printer

    asyncio.run(_follow(kafka, only_new, count or sys.maxsize, summary_printer(as_json)))


async def _follow(kafka: KafkaSettings, only_new: bool, left: int, show: Callable[[bytes], None]) -> None:
    from stream_app.kafka.following import open_follower
    from stream_app.kafka.topics import ensure_topics

    await ensure_topics(kafka, kafka.summaries_topic)
    async with open_follower(kafka, kafka.summaries_topic, warn, only_new) as follower:
        if sys.stderr.isatty() or only_new:
            typer.echo(f"Watching {kafka.summaries_topic}. Ctrl-C stops.", err=True)
        while left:
            for record in await follower.poll():
                if line := _summary_line(record.value or b""):
                    show(line)
                    if not (left := left - 1):
                        break
                else:
                    warn(f"partition {record.partition}, offset {record.offset}: not a summary")


def _summary_line(value: bytes) -> bytes | None:
    """Any client can write to the topic, and the output must stay JSON Lines."""
    from stream_app.messages.codecs.codec import parse_object

    try:
        message = parse_object(value)
    except DocumentError:
        return None
    return b" ".join(value.splitlines()) + b"\n" if "summary" in message else None
