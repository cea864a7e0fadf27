"""The demo's script: stream the stories, swap the model while they flow, compare, and write a brief."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from stream_app.cli.demo.cluster import STORY_SETTINGS, feed_stories
from stream_app.cli.demo.screen import Screen
from stream_app.cli.demo.stories import load_developing_story, load_stories
from stream_app.cli.output.summaries import Message
from stream_app.cli.output.terminal import warn
from stream_app.control.admin import open_control
from stream_app.errors import UserError
from stream_app.kafka.following import Follower, open_follower
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.codecs.codec import parse_object
from stream_app.stories.digest import DigestQuery, make_digest
from stream_app.worker.stories.changelog import read_stories

SECOND_MODEL = "lead"
STORIES_A_SECOND = 7
PATIENCE_SECONDS = 120
BRIEF_STORIES = 2


async def run_tour(kafka: KafkaSettings, screen: Screen) -> None:
    stop = asyncio.Event()
    async with open_follower(kafka, kafka.summaries_topic, warn) as follower:
        summaries = _SummaryReader(follower)
        feed = asyncio.create_task(feed_stories(kafka, STORIES_A_SECOND, stop))
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await _show_and_swap(kafka, summaries, screen)
                stop.set()
                sent = await feed
                while len(summaries.ids) < sent:
                    await summaries.poll()
                await _show_stories(kafka, sent, screen)
        except TimeoutError:
            raise UserError(f"the demo's worker did not answer in {PATIENCE_SECONDS} s") from None
        finally:
            feed.cancel()
            await asyncio.wait([feed])
    screen.closing(sent, len(summaries.ids))


async def _show_and_swap(kafka: KafkaSettings, summaries: "_SummaryReader", screen: Screen) -> None:
    screen.streaming(kafka)
    before = {}
    async for story, summary in summaries.each_story():
        before[story] = summary
        screen.summary(summary)
    async with open_control(kafka) as control:
        change = await control.activate(SECOND_MODEL)
        await control.wait(change)
    screen.swapped(kafka, SECOND_MODEL)
    screen.comparison(before, {story: summary async for story, summary in summaries.each_story(change.model)})


async def _show_stories(kafka: KafkaSettings, sent: int, screen: Screen) -> None:
    events: dict[str, Message] = {}
    async with open_follower(kafka, kafka.stories_topic, warn) as follower:
        while len(events) < sent:
            events |= {each["id"]: each for each in (parse_object(x.value) for x in await follower.poll())}
    screen.developing(kafka, [(report, events[report["id"]]) for report in load_developing_story()])
    stories = await read_stories(kafka, STORY_SETTINGS)
    screen.brief(make_digest(stories, STORY_SETTINGS, DigestQuery(BRIEF_STORIES)), sent, len(stories))


@dataclass
class _SummaryReader:
    """Reads the summaries, and remembers which documents have one."""

    follower: Follower
    ids: set[str] = field(default_factory=set)

    async def poll(self) -> list[Message]:
        summaries: list[Message] = [parse_object(record.value) for record in await self.follower.poll()]
        self.ids.update(summary["id"] for summary in summaries)
        return summaries

    async def each_story(self, model: str | None = None) -> AsyncIterator[tuple[str, Message]]:
        """The next summary of every story, by `model` if one is named."""
        awaited = {story["id"] for story in load_stories()}
        while awaited:
            for summary in await self.poll():
                story = summary["id"].rpartition("-")[0]
                if story in awaited and model in (None, summary["model"]):
                    awaited.remove(story)
                    yield story, summary
