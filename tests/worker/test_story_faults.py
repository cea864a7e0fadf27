"""Whatever befalls the workers, the story events are those of one engine that was never interrupted."""

import asyncio
import json
import random
import signal
from collections import defaultdict

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from stream_app.kafka.clients import open_admin
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.signature import Signature
from tests.fixtures.backlog import configure, wait_until_committed
from tests.fixtures.brokers import consume, end_offsets, produce, wait_for
from tests.fixtures.workers import run_command

pytestmark = pytest.mark.slow

EVENTS = "muse_stream_story_events_total"
ROUND, STORIES = 200, 60


def report(number):
    """One of many reports on a story, in invented words. Every fifth is a copy of the one before."""
    story, edition = number % STORIES, number // STORIES
    subject, wording = random.Random(story), random.Random(f"{story} {edition - (edition % 5 == 4)}")
    words = ["".join(subject.choices("abdefgiklmnoprstuvz", k=7)) for _ in range(25)]
    text = " ".join(
        f"The {' '.join(wording.sample(words, 9))} was {wording.randrange(99)}." for _ in range(4)
    )
    return json.dumps({"id": number, "text": text, "meta": {"client": story % 12}}).encode()


class Desk:
    """Sends rounds of reports, and starts workers."""

    def __init__(self, kafka, start_worker, *flags):
        self.kafka, self.sent = kafka, 0
        self.start = lambda *more, **how: start_worker(
            kafka, "--stories", "--session-timeout", 4, *flags, *more, **how
        )

    def send(self, count=ROUND):
        numbers = range(self.sent, self.sent + count)
        produce(self.kafka, self.kafka.documents_topics[0], map(report, numbers))
        self.sent += count

    def interrupt(self, worker, how):
        """Signals a worker that is in the middle of a round."""
        # Had it died on its very first records, the next worker would slowly try those one by one.
        self.send(STORIES)
        self.wait_until_done()
        before = worker.metric(EVENTS)
        self.send()
        wait_for(lambda: worker.metric(EVENTS) > before, pause=0.01)
        self.send()
        worker.process.send_signal(how)

    def wait_until_done(self):
        kafka = self.kafka
        wait_until_committed(kafka)
        last = {each.partition: each.offset for each in consume(kafka, kafka.signatures_topic)}
        partitions = [TopicPartition(kafka.signatures_topic, number) for number in last]

        async def has_read_signatures():
            async with open_admin(kafka) as admin:
                found = await admin.list_consumer_group_offsets(kafka.stories_topic, partitions=partitions)
            return all(found[each].offset > last[each.partition] for each in partitions)

        wait_for(lambda: asyncio.run(has_read_signatures()), 300, pause=0.3)

    def audit(self, signatures):
        """Checks each document's first event against an uninterrupted engine. Returns the repeats."""
        engines, expected = defaultdict(lambda: StoryEngine(StorySettings())), {}
        for record in signatures:
            event = engines[record.partition].add(Signature.decode(record.value)).event
            expected.setdefault(event["id"], event)
        events = [json.loads(record.value) for record in consume(self.kafka, self.kafka.stories_topic)]
        assert {event["id"] for event in events} == set(range(self.sent))
        # A repeat has the story's later size and summary, and all else as before.
        assert all(_lasting(event) == _lasting(expected[event["id"]]) for event in events)
        assert any(event["copy_of"] is not None for event in events)
        stories = {
            story.id: len(story.documents) for x in engines.values() for story in x.store.stories.values()
        }
        assert len(stories) == STORIES
        digest = run_command(self.kafka, "digest", "--format", "json", "--top", 0).stdout.splitlines()
        assert {each["story"]: len(each["documents"]) for each in map(json.loads, digest)} == stories
        if len(events) == self.sent:
            assert {event["id"]: event for event in events} == expected
        return len(events) - self.sent


def _lasting(event):
    return event["story"], event["copy_of"], event["new"]


def test_kill_9_and_a_restart_from_the_changelog_alone(apache_kafka, start_worker):
    kafka, desk = apache_kafka, Desk(apache_kafka, start_worker)
    worker = desk.start()
    assert "cleanup.policy" not in worker.log
    desk.interrupt(worker, signal.SIGKILL)
    configure(kafka, kafka.changelog_topic, {"cleanup.policy": "delete"})
    worker = desk.start()
    assert "has cleanup.policy=delete" in worker.log
    eager = {"cleanup.policy": "compact", "segment.ms": "100", "min.cleanable.dirty.ratio": "0.01"}
    configure(kafka, kafka.changelog_topic, eager)
    desk.send()
    desk.wait_until_done()
    assert worker.stop() == 0
    signatures = consume(kafka, kafka.signatures_topic)

    async def delete_all_but_the_changelog(ends):
        async with open_admin(kafka) as admin:
            await admin.delete_records({each: RecordsToDelete(end) for each, end in ends.items()})

    inputs = (kafka.documents_topics[0], kafka.signatures_topic)
    ends = {TopicPartition(x, n): end for x in inputs for n, end in end_offsets(kafka, x).items()}
    asyncio.run(delete_all_but_the_changelog(ends))
    assert consume(kafka, kafka.signatures_topic) == []
    worker = desk.start()
    assert worker.metric("muse_stream_story_documents") == desk.sent
    desk.send(STORIES)
    desk.wait_until_done()
    desk.audit(signatures + consume(kafka, kafka.signatures_topic))


def test_exactly_once_through_kill_9_and_a_rebalance(apache_kafka, start_worker):
    desk = Desk(apache_kafka, start_worker, "--exactly-once", "--stories-by", "meta.client")
    killed, survivor = desk.start(ready=False), desk.start()
    killed.wait_ready()
    wait_for(lambda: desk.send(12) or (killed.metric(EVENTS) and survivor.metric(EVENTS)), pause=1)
    desk.interrupt(killed, signal.SIGKILL)
    desk.wait_until_done()
    signatures = consume(apache_kafka, apache_kafka.signatures_topic)
    assert len(signatures) == desk.sent and len({record.partition for record in signatures}) > 1
    assert desk.audit(signatures) == 0
