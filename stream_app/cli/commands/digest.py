"""`muse-stream digest`"""

import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from stream_app.cli.options.documents import (
    Defaults,
    ModelName,
    Parser,
    Reader,
    flag,
    with_defaults,
    with_reader,
)
from stream_app.cli.options.files import Encoding, Jobs
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.options.stories import StoryOptions, with_story_options
from stream_app.cli.options.watchlist import with_watchlist
from stream_app.cli.output.terminal import counted, warn
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from stream_app.focus.watchlist import Watchlist
    from stream_app.stories.settings import StorySettings
    from stream_app.stories.state.store import Story

commands = typer.Typer()


@commands.command()
@with_kafka
@with_reader
@with_defaults
@with_story_options
@with_watchlist
def digest(
    kafka: KafkaSettings,
    reader: Reader,
    defaults: Defaults,
    story_options: StoryOptions,
    watchlist: "Watchlist | None",
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Documents, as for summarize. - is standard input. With none, the stories on Kafka.",
            show_default=False,
            readable=False,
        ),
    ] = None,
    output_format: Annotated[
        Literal["markdown", "html", "json"], flag("format", "How the brief is written.")
    ] = "markdown",
    top: Annotated[int, flag("top", "How many stories. 0 is all.", min=0, metavar="N")] = 10,
    since: Annotated[
        str | None, flag("since", "Only stories with news since a date, or in the last 24h.", metavar="TIME")
    ] = None,
    watch: Annotated[
        list[str] | None,
        flag("watch", "Only stories that hit this list or name. Repeatable.", metavar="NAME"),
    ] = None,
    group_by: Annotated[
        str | None, flag("group-by", "Take each document's story from a field.", metavar="PATH")
    ] = None,
    title: Annotated[str, flag("title", "The brief's heading.", metavar="TEXT")] = "News brief",
    model: ModelName = "default",
    parser: Parser = None,
    jobs: Jobs = None,
    encoding: Encoding = None,
) -> None:
    """Write a brief of the top stories."""
    from stream_app.cli.output.digests import print_digest
    from stream_app.cli.story_files import SignatureJob
    from stream_app.cli.summary_job import Problems
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import Pipeline
    from stream_app.stories.digest import DigestQuery, Since, make_digest
    from stream_app.stories.engine import StoryEngine

    settings = replace(story_options.settings(defaults.budget), forgets=False)
    query = DigestQuery(top, Since.read(since) if since else None, [name.strip() for name in watch or ()])
    if not files:
        if group_by or watchlist or story_options.scope_path or story_options.embeddings:
            raise UserError(
                "--group-by, --watchlist, --stories-by and --embeddings need files; "
                "on Kafka, the workers have grouped and matched the documents"
            )
        stories = _stories_on_kafka(kafka, settings)
        print_digest(make_digest(stories, settings, query._replace(now=time.time())), output_format, title)
        return
    pipeline = Pipeline(load_model(model, parser), defaults, _with_names(watchlist, query.watch))
    encoder = story_options.load_encoder()
    job = SignatureJob(reader, pipeline, files, encoder, story_options.scope_path, group_by)
    engine, problems, unnamed = StoryEngine(settings), Problems(), 0
    for signature, story in job.run(encoding, jobs, problems):
        engine.apply(signature, story)
        unnamed += story is None
    if group_by and unnamed:
        warn(f"{counted(unnamed, 'document')} had nothing at {group_by}, and went by their text")
    print_digest(make_digest(engine.store.stories.values(), settings, query), output_format, title)
    raise typer.Exit(problems.finish())


def _stories_on_kafka(kafka: KafkaSettings, settings: "StorySettings") -> "list[Story]":
    import asyncio

    from stream_app.worker.stories.changelog import read_stories

    return asyncio.run(read_stories(kafka, settings))


def _with_names(watchlist: "Watchlist | None", names: Collection[str]) -> "Watchlist | None":
    """A watched name that is neither an entry nor a list is looked for too."""
    from stream_app.focus.entries import Entry
    from stream_app.focus.watchlist import Watchlist

    entries = watchlist.entries if watchlist else ()
    known = {name.casefold() for entry in entries for name in (entry.name, entry.list)}
    missing = [Entry(name) for name in names if name.casefold() not in known]
    return Watchlist([*entries, *missing]) if missing else watchlist
