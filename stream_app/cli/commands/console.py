"""`muse-stream console`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stream_app.cli.options.documents import Defaults, Parser, Reader, flag, with_defaults
from stream_app.cli.options.kafka import KAFKA
from stream_app.cli.options.registry import with_kafka_and_registry
from stream_app.cli.options.stories import StoryLanguage
from stream_app.cli.options.topic_shapes import with_topic_reader
from stream_app.cli.output.terminal import counted, warn
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from stream_app.console.settings import ConsoleSettings

commands = typer.Typer()

MARKING = "Marking"


@commands.command()
@with_kafka_and_registry
@with_defaults
@with_topic_reader
def console(
    kafka: KafkaSettings,
    reader: Reader,
    defaults: Defaults,
    http_host: Annotated[
        str, flag("http-host", "Off loopback, reading needs the token too.", metavar="HOST")
    ] = "127.0.0.1",
    http_port: Annotated[int, flag("http-port", "0 takes a free one.", min=0, max=65535, metavar="N")] = 6067,
    token_file: Annotated[
        Path | None, flag("token-file", "Or set MUSE_STREAM_TOKEN. Else one is made up.", metavar="FILE")
    ] = None,
    marks: Annotated[Path, flag("marks", "Where marks are kept.", MARKING, metavar="FILE")] = Path(
        "marks.sqlite"
    ),
    corpus: Annotated[
        list[Path] | None, flag("corpus", "Documents to mark. Repeatable.", MARKING, metavar="PATH")
    ] = None,
    extract_words: Annotated[
        str, flag("extract-words", "The length of an extract.", MARKING, metavar="MIN-MAX")
    ] = "70-100",
    group: Annotated[
        str, flag("group", "The workers' group, in place of P.", KAFKA, metavar="NAME", show_default=False)
    ] = "",
    parser: Parser = None,
    story_language: StoryLanguage = None,
) -> None:
    """Follow stories and the stream in a browser, edit watchlists, roll out models, and mark documents.

    Give it the workers' flags for reading documents and for lengths, so that it explains what they did.
    """
    from stream_app.cli.demo.stories import story_documents
    from stream_app.cli.options.console import Token, run_until_stopped
    from stream_app.console.app import serve_console
    from stream_app.console.marking.documents import WordLimits
    from stream_app.console.settings import ConsoleSettings
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import warm_up
    from stream_app.stories.settings import read_language
    from stream_app.worker.faust_app import listen
    from stream_app.worker.telemetry.logs import start_logging

    reader.use_registry(kafka.registry)
    limits = WordLimits.parse(extract_words)
    settings = ConsoleSettings(
        kafka,
        marks,
        limits,
        story_documents(),
        reader,
        defaults,
        group,
        parser,
        read_language(story_language),
    )
    token = Token.read(token_file)
    with listen(http_host, http_port) as listener:
        _prepare_marks(settings, corpus or [])
        warm_up(load_model("default"), bool(defaults.summary_only))
        start_logging()
        print(token.link(listener), flush=True)
        run_until_stopped(serve_console(settings, token.value, listener))


def _prepare_marks(settings: "ConsoleSettings", corpus: list[Path]) -> None:
    from stream_app.console.marking.importing import import_corpus
    from stream_app.console.marking.store import MarkStore

    store = MarkStore(settings.marks, settings.extract_words)
    # Refuse a wrong file now. A new file is created at its first use, as the folder may be read-only.
    if settings.marks.exists():
        store.add([])
    if corpus:
        read, new = import_corpus(store, corpus, warn)
        if not read:
            raise typer.Exit(1)
        warn(f"{counted(read, 'document')} to mark, {new:,} of them new")
