"""The live feed, and the state of the stream that every view shows."""

from dataclasses import dataclass

from aiohttp import web
from pydantic import Field

from stream_app.console.access import Access
from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.live.connection import Connection
from stream_app.console.live.feed import Filter


class FeedQuery(RequestFields):
    cursor: str = ""
    script: str = ""
    source: str = ""
    text: str = Field(default="", max_length=200)
    hits: bool = False


@dataclass(frozen=True)
class FeedApi:
    connection: Connection
    access: Access

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/status", self.status), web.get("/feed", self.feed)]

    async def status(self, request: web.Request) -> web.Response:
        connection = self.connection
        return json_response(
            {
                "up": connection.is_up,
                "problem": connection.problem,
                "broker": connection.kafka.broker,
                "prefix": connection.kafka.prefix,
                "has_token": self.access.has_token(request),
                **connection.stats.shown(),
            }
        )

    async def feed(self, request: web.Request) -> web.Response:
        query = await read_fields(request, FeedQuery)
        wanted = Filter(query.script, query.source, query.text, query.hits)
        return json_response(self.connection.feed.page(query.cursor, wanted))
