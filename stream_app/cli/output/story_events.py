"""Prints story events: for reading on a terminal, and as JSON Lines anywhere else."""

import sys
from collections.abc import Callable

from stream_app.cli.output.summaries import reading_console, write_lines
from stream_app.cli.output.terminal import counted, harmless
from stream_app.messages.codecs import exact_json
from stream_app.messages.story import StoryEvent

_NEW_SHOWN = 3


def event_printer(as_json: bool = False) -> Callable[[StoryEvent], None]:
    if as_json or not sys.stdout.isatty():
        return lambda event: write_lines(exact_json.dumps(event) + b"\n")
    from rich.padding import Padding

    console = reading_console()

    def show(event: StoryEvent) -> None:
        console.print(harmless(event["headline"]), style="bold cyan")
        for line, style in _lines(event):
            console.print(Padding.indent(harmless(line), 2), style=style)
        console.print()

    return show


def _lines(event: StoryEvent) -> list[tuple[str, str]]:
    notes = [str(event["id"]), f"story {event['story']}", counted(event["size"], "document")]
    notes += [f"takes in {story}" for story in event["merged"]]
    lines = [(f"+ {sentence['text']}", "") for sentence in event["new"][:_NEW_SHOWN]]
    if event["copy_of"] is not None:
        notes.append(f"copy of {event['copy_of']}")
    elif not lines:
        notes.append("nothing new")
    elif more := len(event["new"]) - len(lines):
        notes.append(f"{counted(more, 'more new sentence')}")
    return [*lines, (" · ".join(notes), "dim")]
