"""`muse-stream demo`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from stream_app.cli.options.documents import flag

commands = typer.Typer()

SERVE_PORT = 6066


@commands.command()
def demo(
    serve: Annotated[bool, flag("serve", "Keep going, with the web console.")] = False,
    http_port: Annotated[
        int | None,
        flag("http-port", f"{SERVE_PORT} with --serve, else a free one (0).", min=0, max=65535, metavar="N"),
    ] = None,
    marks: Annotated[Path, flag("marks", "Where the console keeps marks.", metavar="FILE")] = Path(
        "demo-marks.sqlite"
    ),
) -> None:
    """Stream news in ten scripts through a worker, swap its model live, and write a brief."""
    import asyncio

    from stream_app.models.model_file import load_model
    from stream_app.pipeline import warm_up
    from stream_app.worker.stories.warm_up import warm_up_stories

    # Compile here, because Ctrl-C could not interrupt a compilation on the worker's thread.
    model = load_model("default")
    warm_up(model)
    warm_up_stories(model)
    if serve:
        _serve(SERVE_PORT if http_port is None else http_port, marks)
    else:
        asyncio.run(_tour(http_port or 0))


async def _tour(http_port: int) -> None:
    from stream_app.cli.demo.cluster import open_cluster
    from stream_app.cli.demo.screen import Screen
    from stream_app.cli.demo.tour import run_tour

    async with open_cluster(http_port) as (kafka, _):
        await run_tour(kafka, Screen())


def _serve(http_port: int, marks: Path) -> None:
    from stream_app.cli.demo.serving import serve_demo
    from stream_app.cli.options.console import Token, run_until_stopped
    from stream_app.worker.faust_app import listen
    from stream_app.worker.telemetry.logs import start_logging

    start_logging()
    logging.getLogger("stream_app").setLevel(logging.WARNING)
    token = Token.read(None)
    with listen("127.0.0.1", http_port) as listener:
        run_until_stopped(serve_demo(listener, token, marks))
