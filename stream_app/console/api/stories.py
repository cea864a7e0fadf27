"""The top stories, one story's timeline, and a brief."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web
from pydantic import Field

from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.errors import Gone
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.live.feed import MAX_CHOICES, Feed
from stream_app.console.stories.follower import StoryFollower
from stream_app.console.stories.pages import TIMELINE_PAGE, Timeline, story_card
from stream_app.errors import UserError
from stream_app.stories.brief import brief_items, overview, to_html, to_markdown
from stream_app.stories.digest import DigestQuery, Since, is_wanted, make_digest
from stream_app.stories.settings import StorySettings
from stream_app.stories.state.store import Story

MAX_TOP = 200


class TopQuery(RequestFields):
    since: str = Field(default="", max_length=100)
    watch: str = ""
    top: int = Field(default=10, ge=1, le=MAX_TOP)

    def digest_query(self) -> DigestQuery:
        since = Since.read(self.since) if self.since else None
        return DigestQuery(self.top, since, [self.watch] if self.watch else [], time.time())


class BriefQuery(TopQuery):
    title: str = Field(default="News brief", max_length=200)


class StoryQuery(RequestFields):
    story: str
    start: int = Field(default=0, ge=0)


@dataclass(frozen=True)
class StoriesApi:
    settings: StorySettings
    follower: StoryFollower
    feed: Feed
    _pool: AnalysisPool = field(default_factory=AnalysisPool)

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/stories", self.top), web.get("/story", self.story), web.get("/brief", self.brief)]

    async def top(self, request: web.Request) -> web.Response:
        query = (await read_fields(request, TopQuery)).digest_query()
        return await self._answer(lambda stories: self._top(stories, query))

    async def story(self, request: web.Request) -> web.Response:
        query = await read_fields(request, StoryQuery)
        return await self._answer(lambda stories: self._story(stories, query))

    async def brief(self, request: web.Request) -> web.Response:
        query = await read_fields(request, BriefQuery)
        return await self._answer(lambda stories: self._brief(stories, query))

    async def _answer(self, describe: Callable[[dict[str, Story]], dict[str, Any]]) -> web.Response:
        """Part of the stories would be a wrong answer, so there is none until all have been read."""
        follower = self.follower
        if follower.problem:
            raise UserError(follower.problem)
        if not follower.is_on or follower.is_loading:
            return json_response({"state": "off" if follower.is_on is False else "loading"})
        return json_response({"state": "on", **await self._pool.run(lambda: describe(follower.stories()))})

    def _top(self, stories: dict[str, Story], query: DigestQuery) -> dict[str, Any]:
        wanted = [story for story in stories.values() if is_wanted(story, query, query.now)]
        return {
            "stories": [
                story_card(stories[each["story"]], each, time.time())
                for each in make_digest(wanted, self.settings, query)
            ],
            "matched": len(wanted),
            "total": len(stories),
            "watched": _watched(stories),
        }

    def _story(self, stories: dict[str, Story], query: StoryQuery) -> dict[str, Any]:
        story = stories.get(query.story) or _merged_into(stories, query.story)
        (digest,) = make_digest([story], self.settings, DigestQuery())
        timeline = Timeline(story, self.follower, self.feed.by_id())
        return story_card(story, digest, time.time()) | {
            "sentences": timeline.sourced_summary(digest),
            "timeline": timeline.page(query.start),
            "page_size": TIMELINE_PAGE,
        }

    def _brief(self, stories: dict[str, Story], query: BriefQuery) -> dict[str, Any]:
        """The files come with their preview, so that what is saved is what was seen."""
        digest = make_digest(stories.values(), self.settings, query.digest_query())
        return {
            "title": query.title,
            "overview": overview(digest),
            "items": [
                {
                    "headline": item.story["headline"],
                    "script": item.story["script"],
                    "lang": item.story.get("language", ""),
                    "passages": [(text, link and link.number) for text, link in item.passages],
                    "links": [link._asdict() for link in item.links],
                    "unlisted": item.unlisted,
                    "notes": item.notes,
                }
                for item in brief_items(digest)
            ],
            "watched": _watched(stories),
            "files": {"html": to_html(digest, query.title), "md": to_markdown(digest, query.title)},
        }


def _watched(stories: dict[str, Story]) -> list[str]:
    """The entries and lists with the most hits."""
    documents = (document for story in stories.values() for document in story.documents)
    hits = Counter(name for each in documents for name in each.watchlist + each.lists)
    return [name for name, _ in hits.most_common(MAX_CHOICES)]


def _merged_into(stories: dict[str, Story], story_id: str) -> Story:
    for story in stories.values():
        if any(story_id in each.merged + each.merged_before for each in story.documents):
            return story
    raise Gone("it has ended, or the broker no longer has it")
