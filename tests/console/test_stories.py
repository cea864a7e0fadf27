import asyncio

from stream_app.console.stories.follower import StoryFollower
from stream_app.console.stories.pages import Timeline
from stream_app.console.time_bins import MAX_BINS, TimeBins
from stream_app.kafka.clients import open_producer
from stream_app.kafka.topics import ensure_topics
from stream_app.messages.codecs import exact_json
from stream_app.stories.digest import DigestQuery, make_digest
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from tests.fixtures.stories import BANK, LATER_TOLL, NEWS, TOLL, reprint, sign


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.02)


async def test_the_follower_has_the_workers_stories_as_they_grow_and_end(embedded_kafka):
    kafka, engine, follower = embedded_kafka, StoryEngine(StorySettings()), StoryFollower(embedded_kafka)

    def digest(stories):
        return make_digest(stories.values(), engine.settings, DigestQuery(top=0))

    async def write(changes, event=None):
        async with open_producer(kafka) as producer:
            for key, value in changes:
                await producer.send(kafka.changelog_topic, value, key, partition=0)
            if event:
                await producer.send(kafka.stories_topic, exact_json.dumps(event))

    await ensure_topics(kafka, *kafka.story_topics)
    await write(
        [change for document in NEWS if document is not LATER_TOLL for change in engine.apply(sign(document))]
    )
    following = asyncio.create_task(follower.run())
    try:
        await until(lambda: not follower.is_loading)
        assert digest(follower.stories()) == digest(engine.store.stories)

        event, changes = engine.add(sign(LATER_TOLL))
        ended = engine.store.stories[engine.store.find("", exact_json.dumps(BANK["id"])).story]
        await write([*changes, *engine.apply(sign(reprint(TOLL))), *engine.store.remove(ended)], event)
        await until(lambda: digest(follower.stories()) == digest(engine.store.stories))
        story = follower.stories()[event["story"]]
        await until(lambda: any(map(follower.added_by, story.documents)))
        reports = {each["headline"]: each for each in Timeline(story, follower, {}).page(0)}
        assert reports[LATER_TOLL["title"]]["added"] == [each["text"] for each in event["new"]]
        # This report's event was never written, so only the number of its new sentences is known.
        toll = reports[TOLL["title"]]
        assert (toll["added"], toll["added_count"] > 0, toll["copy_count"]) == ([], True, 1)

        await write([(b"d", b"\x09")])
        await until(lambda: "has format 9" in (follower.problem or ""))
    finally:
        following.cancel()
        await asyncio.wait([following])


def test_time_bins_hold_any_span_and_a_clock_that_runs_ahead():
    for span in (0, 1, 235, 236, 86_400, 10**9):
        bins = TimeBins.covering(2e9 - span, 2e9)
        assert 0 < bins.size <= MAX_BINS
        assert sum(bins.tally([2e9 - span, 2e9, 3e9, bins.start - 1])) == 3
