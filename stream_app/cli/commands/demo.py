"""`muse-stream demo`"""

from typing import Annotated

import typer

from stream_app.cli.document_options import flag

commands = typer.Typer()


@commands.command()
def demo(
    http_port: Annotated[
        int, flag("http-port", "The worker's HTTP port. 0 takes a free one.", min=0, max=65535, metavar="N")
    ] = 0,
) -> None:
    """Stream news in ten scripts through a worker, and swap its model live."""
    import asyncio

    from stream_app.messages.model_file import load_model
    from stream_app.messages.summary import warm_up

    # Here and not on the worker's thread, where Ctrl-C could not interrupt a first compilation.
    warm_up(load_model("default"))
    asyncio.run(_run(http_port))


async def _run(http_port: int) -> None:
    from stream_app.cli.demo.screen import Screen
    from stream_app.cli.demo.stage import open_stage
    from stream_app.cli.demo.tour import run_tour

    async with open_stage(http_port) as kafka:
        await run_tour(kafka, Screen())
