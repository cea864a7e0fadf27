"""`muse-stream worker`."""

from typing import Annotated, Any, Literal

import typer

from stream_app.cli.options.documents import Defaults, Parser, Reader, flag, with_defaults
from stream_app.cli.options.kafka import KAFKA
from stream_app.cli.options.registry import REGISTRY, with_kafka_and_registry
from stream_app.cli.options.stories import STORIES, StoryOptions, with_story_options
from stream_app.cli.options.topic_shapes import with_topic_reader
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()


def _seconds(name: str, text: str, most: int) -> Any:
    return flag(name, text, min=2, max=most, metavar="SECONDS")


@commands.command()
@with_kafka_and_registry
@with_story_options
@with_defaults
@with_topic_reader
def worker(
    kafka: KafkaSettings,
    reader: Reader,
    defaults: Defaults,
    story_options: StoryOptions,
    embedded: Annotated[
        bool, flag("embedded", "Start a broker that keeps nothing, and print its address.")
    ] = False,
    model: Annotated[
        str, flag("model", "A built-in name or a file, until the control topic names another.", metavar="M")
    ] = "default",
    parser: Parser = None,
    processes: Annotated[int, flag("processes", "One for each core.", min=1, max=256, metavar="N")] = 1,
    exactly_once: Annotated[bool, flag("exactly-once", "Write in Kafka transactions.")] = False,
    alerts: Annotated[bool, flag("alerts", "Send each watchlist hit to P.alerts.")] = False,
    stories: Annotated[bool, flag("stories", "Group documents into stories, on P.stories.", STORIES)] = False,
    summaries_format: Annotated[
        Literal["json", "avro"], flag("summaries-format", "How summaries are written.", REGISTRY)
    ] = "json",
    http_host: Annotated[str, flag("http-host", "Where HTTP listens.", metavar="HOST")] = "127.0.0.1",
    http_port: Annotated[int, flag("http-port", "0 takes a free one.", min=0, max=65535, metavar="N")] = 6066,
    stall_timeout: Annotated[
        int, _seconds("stall-timeout", "No progress for so long fails /healthz.", 86400)
    ] = 60,
    session_timeout: Annotated[
        int, _seconds("session-timeout", "A worker silent for so long loses its partitions.", 30)
    ] = 10,
    record_timeout: Annotated[
        int, _seconds("record-timeout", "A record that takes longer ends the process.", 86400)
    ] = 60,
    group: Annotated[
        str, flag("group", "The consumer group, in place of P.", KAFKA, metavar="NAME", show_default=False)
    ] = "",
) -> None:
    """Summarize the documents on Kafka, until stopped."""
    settings = dict(locals())  # Each parameter but story_options is a field of WorkerSettings.
    from stream_app.worker.launch import launch
    from stream_app.worker.settings import WorkerSettings

    if embedded and kafka.broker != KafkaSettings.broker:
        raise UserError("give --embedded or --broker (MUSE_STREAM_BROKER), not both")
    if unread := [topic for topic in reader.by_topic if topic not in kafka.documents_topics]:
        raise UserError(f"the topic {unread[0]} has a shape of its own, but no --documents-topic names it")
    del settings["story_options"]
    settings["stories"] = story_options.settings(defaults.budget) if stories else None
    launch(
        WorkerSettings(**settings, stories_by=story_options.scope_path, embeddings=story_options.embeddings)
    )
