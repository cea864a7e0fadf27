"""`demo --serve`: the stories flow until stopped, and the console shows them."""

import asyncio
import socket
from pathlib import Path

import typer

from stream_app.cli.demo.cluster import DEFAULTS, SUMMARY_WORDS, feed_stories, open_cluster
from stream_app.cli.demo.stories import story_documents
from stream_app.cli.options.console import Token
from stream_app.console.app import serve_console
from stream_app.console.marking.documents import WordLimits
from stream_app.console.settings import ConsoleSettings
from stream_app.control.admin import open_control
from stream_app.worker.http import Routes
from stream_app.worker.tasks import run_until_one_ends

STORIES_A_SECOND = 1
WATCHLIST = ("Corvale", "Marrow Island", "עמק הדקל", "云杉岭")
EXTRACT_WORDS = WordLimits(25, SUMMARY_WORDS)


async def serve_demo(listener: socket.socket, token: Token, marks: Path) -> None:
    """Serve until cancelled. The worker's routes answer on the console's port."""
    async with open_cluster(http_port=0) as (kafka, worker):
        async with open_control(kafka) as admin:
            await admin.wait(await admin.set_watchlist(WATCHLIST, "Four places in the stories"))
        settings = ConsoleSettings(kafka, marks, EXTRACT_WORDS, story_documents(), defaults=DEFAULTS)
        routes = Routes(worker, settings.reader.limit, count_requests=True).table()
        typer.echo(f"The broker is at {kafka.broker}. Ctrl-C stops. Open the console:", err=True)
        print(token.link(listener), flush=True)
        feeding = feed_stories(kafka, STORIES_A_SECOND, asyncio.Event())
        await run_until_one_ends(serve_console(settings, token.value, listener, routes), feeding)
