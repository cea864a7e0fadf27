"""`muse-stream watchlist ...`: the names that every worker looks for."""

from pathlib import Path
from typing import Annotated

import typer

from stream_app.cli.options.control import Rollout, ask, with_rollout
from stream_app.cli.options.files import Encoding
from stream_app.cli.options.kafka import with_kafka
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Have every worker prefer and tag a list of names.")
commands.add_typer(group, name="watchlist")


@group.command("set")
@with_rollout
def set_watchlist(
    rollout: Rollout,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One name a line. - is standard input.")],
    encoding: Encoding = None,
) -> None:
    """Replace the watchlist."""
    from stream_app.sources.watchlist_file import read_terms

    terms = read_terms(file, encoding)
    rollout.make(lambda admin: admin.set_watchlist(terms, rollout.note))


@group.command()
@with_rollout
def clear(rollout: Rollout) -> None:
    """Remove the watchlist."""
    rollout.make(lambda admin: admin.set_watchlist([], rollout.note))


@group.command()
@with_kafka
def show(kafka: KafkaSettings) -> None:
    """Print the watchlist, one name a line."""
    from stream_app.cli.output.terminal import harmless

    for term in ask(kafka, lambda admin: admin.watchlist()):
        print(harmless(term))
