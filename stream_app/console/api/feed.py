"""The live feed, and the state of the stream that every view shows."""

from dataclasses import dataclass, field

from aiohttp import web
from pydantic import Field

from stream_app.console.access import Access
from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.errors import Gone
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.live.addresses import ITEM_PATTERN, fetch_record
from stream_app.console.live.connection import Connection
from stream_app.console.live.dead_letters import show_letter
from stream_app.console.live.feed import Filter
from stream_app.console.stories.follower import StoryFollower
from stream_app.kafka.registry.reading import all_as_json


class FilterQuery(RequestFields):
    script: str = ""
    source: str = ""
    text: str = Field(default="", max_length=200)
    hits: bool = False

    @property
    def wanted(self) -> Filter:
        return Filter(self.script, self.source, self.text.strip(), self.hits)


class FeedQuery(FilterQuery):
    cursor: str = ""


class OlderQuery(FilterQuery):
    before: int


class LetterQuery(RequestFields):
    item: str = Field(pattern=ITEM_PATTERN)


@dataclass(frozen=True)
class FeedApi:
    connection: Connection
    stories: StoryFollower
    access: Access
    # It has a thread of its own, so that a long explanation does not stop the feed.
    _pool: AnalysisPool = field(default_factory=AnalysisPool)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/status", self.status),
            web.get("/feed", self.feed),
            web.get("/feed/older", self.older),
            web.get("/dead-letter", self.dead_letter),
        ]

    async def status(self, request: web.Request) -> web.Response:
        connection = self.connection
        return json_response(
            {
                "up": connection.is_up,
                "problem": connection.problem,
                "broker": connection.kafka.broker,
                "prefix": connection.kafka.prefix,
                "stories": self.stories.is_on,
                "has_token": self.access.has_token(request),
                **connection.stats.shown(),
            }
        )

    async def feed(self, request: web.Request) -> web.Response:
        query, feed = await read_fields(request, FeedQuery), self.connection.feed
        return json_response(await self._pool.run(lambda: feed.page(query.cursor, query.wanted)))

    async def older(self, request: web.Request) -> web.Response:
        query, feed = await read_fields(request, OlderQuery), self.connection.feed
        return json_response(await self._pool.run(lambda: feed.older(query.before, query.wanted)))

    async def dead_letter(self, request: web.Request) -> web.Response:
        query, kafka = await read_fields(request, LetterQuery), self.connection.kafka
        async with self.connection.control():
            record = await fetch_record(kafka, kafka.dead_letters_topic, query.item)
        if record is None:
            raise Gone(f"this record is no longer on {kafka.dead_letters_topic}")
        [decoded] = await all_as_json(kafka, [record])
        return json_response(show_letter(decoded) | {"bytes": len(record.value or b"")})
