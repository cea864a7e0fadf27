"""`muse-stream watchlist ...`: the names that every worker looks for."""

from pathlib import Path
from typing import Annotated

import typer

from stream_app.cli.options.control import Rollout, ask, with_rollout
from stream_app.cli.options.documents import flag
from stream_app.cli.options.files import Encoding
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.options.sample import Sample, with_sample
from stream_app.cli.options.watchlist import Focus, WatchlistEncoding, read_watchlist
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Keep the lists of names that every worker looks for.")
commands.add_typer(group, name="watchlist")

_FILE = "A CSV table of entries, or one term a line."

File = Annotated[Path, typer.Argument(metavar="FILE", help=f"{_FILE} - is standard input.")]
Documents = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="DOCUMENTS",
        help="Files or folders, as `summarize` takes them. Without any, the latest documents on Kafka.",
        show_default=False,
        readable=False,
    ),
]
Lists = Annotated[list[str] | None, flag("list", "Only this list. Repeatable.", metavar="NAME")]
AsJson = Annotated[bool, flag("json", "Print a line of JSON for each entry.")]


@group.command("set")
@with_rollout
def set_watchlist(
    rollout: Rollout,
    file: File,
    list_name: Annotated[
        str | None,
        flag("list", "The list of the rows that name none, in place of `default`.", metavar="NAME"),
    ] = None,
    focus: Focus = False,
    encoding: Encoding = None,
) -> None:
    """Replace the lists that the file has entries for. The other lists stay."""
    from stream_app.sources.watchlist_file import read_entries

    entries = read_entries(file, encoding, warn, focus, list_name)
    rollout.make(lambda admin: admin.set_watchlist(entries, rollout.note))


@group.command()
@with_rollout
def clear(rollout: Rollout, lists: Lists = None) -> None:
    """Remove all lists, or those that are named."""
    rollout.make(lambda admin: admin.clear_watchlist(lists or (), rollout.note))


@group.command()
@with_kafka
def show(kafka: KafkaSettings, lists: Lists = None) -> None:
    """Print the lists, as a file that `set` takes."""
    from stream_app.cli.output.watchlists import show_entries

    entries = ask(kafka, lambda admin: admin.entries())
    if unknown := set(lists or ()) - {each.list for each in entries}:
        raise UserError(f"there is no list {min(unknown)!r}")
    show_entries([each for each in entries if not lists or each.list in lists])


@group.command("test")
@with_sample
def try_watchlist(
    sample: Sample,
    file: File,
    documents: Documents = None,
    examples: Annotated[int, flag("examples", "How many to show of each form.", min=0, metavar="N")] = 2,
    watchlist_encoding: WatchlistEncoding = None,
    as_json: AsJson = False,
) -> None:
    """Show what each entry of a file would hit, by form and in context. Nothing is changed."""
    from stream_app.cli.output.watchlists import show_trial
    from stream_app.focus.trial import Trial
    from stream_app.focus.watchlist import Watchlist

    trial = Trial(Watchlist(read_watchlist([file], watchlist_encoding)), examples)
    sample.read(documents, lambda each: trial.read(str(each.document.id), each.text, each.document.lang))
    show_trial(trial, as_json)


@group.command()
@with_sample
def suggest(
    sample: Sample,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help=f"{_FILE} Without one, the lists in use.")
    ] = None,
    documents: Documents = None,
    as_csv: Annotated[
        bool, flag("csv", "Print the whole table with the suggestions added, to edit and `set`.")
    ] = False,
    watchlist_encoding: WatchlistEncoding = None,
    as_json: AsJson = False,
) -> None:
    """Propose aliases, from the names in documents that sound like an entry. Nothing is changed."""
    from stream_app.cli.output.watchlists import show_entries, show_suggestions
    from stream_app.focus.suggestions import AliasFinder

    if as_csv and as_json:
        raise UserError("give --csv or --json, not both")
    entries = (
        read_watchlist([file], watchlist_encoding)
        if file
        else ask(sample.kafka, lambda admin: admin.entries())
    )
    if not entries:
        raise UserError("no watchlist is set; name a file")
    finder = AliasFinder(entries)
    sample.read(documents, lambda each: finder.read(each.text))
    if not (found := list(finder.suggestions())):
        warn("the documents have no other name that sounds like an entry")
    if as_csv:
        show_entries(entries, found)
    else:
        show_suggestions(found, as_json)
