"""The console's web server: the pages, and the access check on every request for data."""

import asyncio
import socket
from collections.abc import Iterable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from stream_app.console.access import Access, is_loopback
from stream_app.console.api.feed import FeedApi
from stream_app.console.api.marking import MarkingApi
from stream_app.console.api.models import ModelsApi
from stream_app.console.api.requests import json_response
from stream_app.console.api.stories import StoriesApi
from stream_app.console.api.watchlists import WatchlistsApi
from stream_app.console.api.why import WhyApi
from stream_app.console.errors import Refused
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.live.connection import Connection
from stream_app.console.marking.store import MarkStore
from stream_app.console.settings import ConsoleSettings
from stream_app.console.stories.follower import StoryFollower
from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable
from stream_app.worker.http import app_runner
from stream_app.worker.tasks import run_until_one_ends

STATIC = Path(__file__).with_name("static")
# These routes change nothing. They take a POST only because they carry a document or an entry.
READING_POSTS = ("explain", "trial", "suggest")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


async def serve_console(
    settings: ConsoleSettings, token: str, listener: socket.socket, more: Iterable[web.RouteDef] = ()
) -> None:
    """Serve until cancelled. The routes in `more` are served too, without the access check."""
    connection, stories = Connection(settings.kafka, settings.group), StoryFollower(settings.kafka)
    access = Access(token, is_loopback(listener.getsockname()[0]))
    app = web.Application(client_max_size=settings.reader.max_bytes)
    app.add_routes([web.get("/", _page), web.static("/static", STATIC), *more])
    app.add_subapp("/api", _api(settings, connection, stories, access))
    app.on_response_prepare.append(_add_headers)
    runner = app_runner(app)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        await run_until_one_ends(connection.run(), stories.run())
    finally:
        await asyncio.shield(runner.cleanup())


def _api(
    settings: ConsoleSettings, connection: Connection, stories: StoryFollower, access: Access
) -> web.Application:
    analysis_pool, store = AnalysisPool(), MarkStore(settings.marks, settings.extract_words)
    api = web.Application(middlewares=[_guard(access)])
    api.add_routes(FeedApi(connection, stories, access).routes())
    api.add_routes(StoriesApi(settings.stories, stories, connection.feed).routes())
    api.add_routes(WatchlistsApi(settings.reader, connection).routes())
    api.add_routes(WhyApi(settings, connection, analysis_pool).routes())
    api.add_routes(ModelsApi(settings, connection, analysis_pool).routes())
    api.add_routes(MarkingApi(settings, connection, analysis_pool, store).routes())
    return api


def _guard(access: Access) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        reads = request.method in ("GET", "HEAD") or request.match_info.route.name in READING_POSTS
        try:
            access.check(request, changes=not reads)
            return await handler(request)
        except Refused as error:
            return _error_response(error.status, error.code, error)
        except BrokerUnreachable as error:
            return _error_response(503, "no_broker", error)
        except UserError as error:
            return _error_response(Refused.status, Refused.code, error)

    return guard


def _error_response(status: int, code: str, error: UserError) -> web.Response:
    return json_response({"error": {"code": code, "message": str(error)}}, status)


async def _page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
