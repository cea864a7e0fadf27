"""`muse-stream poll`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stream_app.cli.options.documents import MaxDocumentBytes, MaxHtmlBytes, flag
from stream_app.cli.options.files import AsJson, Encoding
from stream_app.cli.options.groups import option_group
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.output.terminal import counted, warn
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.kafka.settings import KafkaSettings
    from stream_app.polling.fetching import HttpSettings

REQUESTS = "Requests"

commands = typer.Typer()


def build_http(
    timeout: Annotated[
        float, flag("timeout", "For a download, with its redirects.", REQUESTS, min=0.1, metavar="SECONDS")
    ] = 30,
    per_host: Annotated[
        int, flag("per-host", "Requests to one host at a time.", REQUESTS, min=1, metavar="N")
    ] = 4,
    max_download_bytes: Annotated[
        int, flag("max-download-bytes", "Counted after decompression.", REQUESTS, min=1, metavar="N")
    ] = 20_000_000,
    proxy: Annotated[
        str | None, flag("proxy", "In place of HTTP_PROXY and HTTPS_PROXY.", REQUESTS, metavar="URL")
    ] = None,
    user_agent: Annotated[
        str, flag("user-agent", "How requests name their sender.", REQUESTS, metavar="TEXT")
    ] = "muse-stream",
    allow_address: Annotated[
        list[str] | None,
        flag(
            "allow-address",
            "A private network that links and redirects may reach, as in 10.0.0.0/8, or `any`. Repeatable.",
            REQUESTS,
            metavar="NETWORK",
        ),
    ] = None,
) -> "HttpSettings":
    from stream_app.polling.addresses import AddressRule
    from stream_app.polling.fetching import HttpSettings
    from stream_app.polling.subscriptions import web_address

    if not user_agent.isprintable():
        raise UserError("--user-agent must be one line of text")
    addresses = AddressRule.parse(allow_address or ())
    through = web_address(proxy) if proxy else None
    return HttpSettings(timeout, per_host, max_download_bytes, through, user_agent, addresses)


@commands.command()
@with_kafka
@option_group("http", build_http)
def poll(
    kafka: "KafkaSettings",
    http: "HttpSettings",
    feeds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FEED",
            help="Addresses of feeds, or files that list them: OPML, or one a line.",
            show_default=False,
        ),
    ] = None,
    once: Annotated[bool, flag("once", "Poll each feed now, and then stop.")] = False,
    stdout: Annotated[bool, flag("stdout", "Print the documents as JSON Lines, without Kafka.")] = False,
    articles: Annotated[bool, flag("articles", "Fetch the page where an entry is only a teaser.")] = False,
    interval: Annotated[
        str | None,
        flag("interval", "Such as 90s or 2h. Unless set, 15m, or more if a feed asks.", metavar="TIME"),
    ] = None,
    state: Annotated[Path, flag("state", "Remembers what has been sent.", metavar="FILE")] = Path(
        "muse-stream-feeds.sqlite"
    ),
    status: Annotated[bool, flag("status", "Show how each feed is doing, and poll nothing.")] = False,
    as_json: AsJson = False,
    http_host: Annotated[str, flag("http-host", "Where /metrics listens.", metavar="HOST")] = "127.0.0.1",
    metrics_port: Annotated[
        int | None, flag("metrics-port", "Serve /metrics on this port.", min=1, max=65535, metavar="N")
    ] = None,
    max_document_bytes: MaxDocumentBytes = 1_000_000,
    max_html_bytes: MaxHtmlBytes = None,
    encoding: Encoding = None,
) -> None:
    """Turn feeds into documents, on the input topic or on standard output."""
    import asyncio

    from stream_app.cli.output.feed_table import show_feeds
    from stream_app.messages.reader import DocumentReader
    from stream_app.polling.launch import PollSettings, run_poller
    from stream_app.polling.state import open_state
    from stream_app.polling.subscriptions import parse_interval, read_subscriptions

    if status:
        names = {feed.name for feed in read_subscriptions(feeds, encoding)[0]} if feeds else None
        with open_state(state, read_only=True) as state_file:
            show_feeds([each for each in state_file.feeds() if not names or each.feed in names], as_json)
        return
    usual_interval = parse_interval(interval) if interval else None
    subscriptions, problems = read_subscriptions(feeds or (), encoding)
    for problem in problems:
        warn(problem)
    settings = PollSettings(
        feeds=[feed._replace(interval=feed.interval or usual_interval) for feed in subscriptions],
        state=state,
        kafka=None if stdout else kafka,
        reader=DocumentReader(max_bytes=max_document_bytes, max_html_bytes=max_html_bytes),
        http=http,
        once=once,
        articles=articles,
        metrics_address=(http_host, metrics_port) if metrics_port else None,
    )
    poller = asyncio.run(run_poller(settings, warn))
    sent, polled = counted(poller.sent, "document"), counted(len(subscriptions), "feed")
    typer.echo(f"Sent {sent} from {polled} to {poller.destination.name}.", err=True)
    raise typer.Exit(1 if once and (problems or poller.has_failed) else 0)
