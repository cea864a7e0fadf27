"""Prints summaries: for reading on a terminal, and as JSON Lines anywhere else."""

import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from stream_app.cli.output.terminal import harmless, make_console
from stream_app.messages.codecs.codec import parse_object

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

Message = Mapping[str, Any]
MAX_WIDTH = 100


def summary_printer(as_json: bool = False) -> Callable[[bytes], None]:
    """A function that takes summaries as JSON Lines and prints them without buffering."""
    if as_json or not sys.stdout.isatty():
        return write_lines
    console = reading_console()

    def show_lines(lines: bytes) -> None:
        for line in lines.splitlines():
            try:
                show_summary(console, parse_object(line))
            except (AttributeError, KeyError, TypeError, ValueError):
                # Any client can write to the summaries topic, in any shape.
                console.print(harmless(line.decode()), end="\n\n")

    return show_lines


def reading_console() -> "Console":
    console = make_console()
    console.width = min(console.width, MAX_WIDTH)
    return console


def show_summary(console: "Console", message: Message) -> None:
    from rich.console import Group
    from rich.padding import Padding

    parts = Padding.indent(Group(*_parts(message)), 2)
    console.print(harmless(message.get("headline") or message["id"]), style="bold cyan")
    console.print(parts, "")


def write_lines(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)
    sys.stdout.buffer.flush()


def _parts(message: Message) -> Iterator["RenderableType"]:
    from rich.text import Text

    yield Text(harmless(message["summary"]) + ("…" if message["truncated"] else ""))
    for name, style in (("keywords", "green"), ("watchlist", "bold yellow")):
        if terms := message.get(name):
            yield Text(harmless(f"{name}: {', '.join(terms)}"), style)
    share = f"{len(message['sentences'])} of {message['sentence_count']} sentences"
    yield Text(harmless(f"{message['id']} · {message['script']} · {share} · {message['model']}"), "dim")
    if "explain" in message:
        yield _explanation(message)


def _explanation(message: Message) -> "RenderableType":
    """Every sentence's score, reason and features, with the chosen ones in bold."""
    from rich.table import Table

    ranks = {sentence["start"]: str(sentence["rank"]) for sentence in message["sentences"]}
    table = Table("#", "span", "rank", "score", "why", box=None, pad_edge=False)
    for index, each in enumerate(message["explain"]):
        features = " ".join(f"{name}={value:.3g}" for name, value in each["features"].items())
        rank = ranks.get(each["start"], "")
        why = f"{each['reason']}. {features}" if "reason" in each else features
        cells = (index, f"{each['start']}-{each['end']}", rank, f"{each['score']:.3f}", why)
        table.add_row(*map(harmless, cells), style="bold" if rank else "dim")
    return table
