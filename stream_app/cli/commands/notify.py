"""`muse-stream notify`"""

import signal
from pathlib import Path
from typing import Annotated, Literal

import typer

from stream_app.cli.options.documents import flag
from stream_app.cli.options.kafka import KAFKA, read_secret, with_kafka
from stream_app.cli.options.watchlist import Watch
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()


@commands.command()
@with_kafka
def notify(
    kafka: KafkaSettings,
    webhook: Annotated[
        str,
        flag("webhook", "Where to post. MUSE_STREAM_WEBHOOK keeps it off the command line.", metavar="URL"),
    ],
    body: Annotated[
        Literal["json", "slack", "mattermost"],
        typer.Option(
            "--format",
            envvar="MUSE_STREAM_NOTIFY_FORMAT",
            show_envvar=False,
            help="The alert itself, or a chat message.",
        ),
    ] = "json",
    watch: Watch = None,
    stories: Annotated[
        bool, flag("stories", "Only a story's first hit, and those that add to it. Needs `worker --stories`.")
    ] = False,
    signing_secret_file: Annotated[
        Path | None,
        flag("signing-secret-file", "Sign each body. Or set MUSE_STREAM_SIGNING_SECRET.", metavar="FILE"),
    ] = None,
    only_new: Annotated[
        bool, flag("only-new", "At its first start, skip what the topic already holds.")
    ] = False,
    group: Annotated[
        str,
        typer.Option(
            "--group",
            envvar="MUSE_STREAM_NOTIFY_GROUP",
            show_envvar=False,
            help="The consumer group. Each webhook needs its own.",
            metavar="NAME",
            rich_help_panel=KAFKA,
            show_default=False,
        ),
    ] = "",
) -> None:
    """Post the alerts of `worker --alerts` to a webhook, until stopped."""
    import asyncio

    from stream_app.notify.notifier import Notifier, NotifySettings
    from stream_app.notify.webhook import Webhook
    from stream_app.worker.tasks import run_until_one_ends
    from stream_app.worker.telemetry.logs import start_logging

    target = Webhook(webhook.strip(), read_secret(signing_secret_file, "MUSE_STREAM_SIGNING_SECRET"))
    # Notifiers that shared a group would each skip the other's alerts for good.
    group = group or ".".join([kafka.prefix, "notify", *sorted(watch or ())])
    settings = NotifySettings(
        kafka, group, "json" if body == "json" else "slack", watch or (), only_new, stories
    )

    async def run() -> None:
        stop = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await run_until_one_ends(Notifier(settings, target).run(), stop.wait())

    start_logging()
    asyncio.run(run())
