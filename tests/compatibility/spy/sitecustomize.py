"""With this folder on PYTHONPATH, a process lists the routes that it serves in the file ROUTES_FILE."""

import os
from pathlib import Path

from aiohttp import web

_setup = web.AppRunner.setup


async def setup(runner):
    routes = (f"{route.method} {route.resource.canonical}\n" for route in runner.app.router.routes())
    with Path(os.environ["ROUTES_FILE"]).open("a") as file:
        file.writelines(routes)
    await _setup(runner)


web.AppRunner.setup = setup
