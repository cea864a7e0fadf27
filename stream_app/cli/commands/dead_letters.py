"""`muse-stream dead-letters`"""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stream_app.cli.options.documents import flag
from stream_app.cli.options.files import AsJson
from stream_app.cli.options.registry import with_kafka_and_registry
from stream_app.cli.output.terminal import counted, harmless, warn
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from aiokafka import ConsumerRecord

PREVIEW_BYTES = 200

commands = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Inspect and retry the documents that failed.")
commands.add_typer(group, name="dead-letters")

Code = Annotated[str | None, flag("code", "Only those with this error code.", metavar="CODE")]
ReplayedToo = Annotated[bool, flag("all", "Include those that a replay has already dealt with.")]


@group.command("list")
@with_kafka_and_registry
def list_(
    kafka: KafkaSettings, code: Code = None, replayed_too: ReplayedToo = False, as_json: AsJson = False
) -> None:
    """Show the dead letters, oldest first."""
    import asyncio

    count = asyncio.run(_list(kafka, code, replayed_too, as_json or not sys.stdout.isatty()))
    typer.echo(counted(count, "dead letter"), err=True)


@group.command()
@with_kafka_and_registry
def replay(
    kafka: KafkaSettings,
    code: Code = None,
    replayed_too: ReplayedToo = False,
    max_replays: Annotated[
        int, flag("max-replays", "Give up on a document after so many.", min=1, metavar="N")
    ] = 3,
) -> None:
    """Put the dead letters back on their input topics, each once."""
    import asyncio

    from stream_app.kafka.replay import Replay

    run = Replay(kafka, max_replays, warn)
    asyncio.run(run.run(code, replayed_too))
    typer.echo(f"Replayed {counted(run.sent, 'dead letter')}.")
    if run.given_up:
        typer.echo(
            f"Gave up on {run.given_up:,}, already replayed {counted(max_replays, 'time')} (--max-replays)."
        )
    if run.failed:
        raise typer.Exit(1)


async def _list(kafka: KafkaSettings, code: str | None, replayed_too: bool, as_json: bool) -> int:
    import orjson

    from stream_app.kafka.dead_letters import open_dead_letters
    from stream_app.kafka.registry.reading import all_as_json

    count = 0
    async with open_dead_letters(kafka) as topic:
        async for page in topic.pages(code, replayed_too):
            count += len(page)
            for letter, decoded in zip(page, await all_as_json(kafka, page), strict=True):
                row = _row(letter, decoded.value or b"") | {"replayed": topic.was_replayed(letter)}
                typer.echo(orjson.dumps(row) if as_json else _lines(row))
    return count


def _row(letter: "ConsumerRecord", readable: bytes) -> dict[str, Any]:
    from stream_app.kafka import headers
    from stream_app.kafka.headers import header_number, header_text

    return {
        "partition": letter.partition,
        "offset": letter.offset,
        "timestamp": letter.timestamp,
        "code": header_text(letter, headers.ERROR_CODE),
        "message": header_text(letter, headers.ERROR_MESSAGE),
        "source": {
            "topic": header_text(letter, headers.SOURCE_TOPIC),
            "partition": header_number(letter, headers.SOURCE_PARTITION),
            "offset": header_number(letter, headers.SOURCE_OFFSET),
        },
        "key": None if letter.key is None else letter.key.decode(errors="backslashreplace"),
        "bytes": header_number(letter, headers.ERROR_TRUNCATED) or len(letter.value or b""),
        "preview": readable[:PREVIEW_BYTES].decode(errors="backslashreplace"),
        "replay_count": header_number(letter, headers.REPLAY_COUNT) or 0,
    }


def _lines(row: dict[str, Any]) -> str:
    source = ":".join(map(str, row["source"].values()))
    lines = (
        f"{source}  {row['code']}{' (replayed)' * row['replayed']}: {row['message']}",
        f"    {row['preview'][:76]}",
    )
    return "\n".join(map(harmless, lines))
