"""What the demo runs on: an embedded broker, a real worker and a steady feed of stories."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from itertools import count

from stream_app.cli.demo.stories import load_developing_story, load_stories
from stream_app.cli.output.terminal import warn
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.sending import open_sender
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.document import Options
from stream_app.messages.reader import DocumentReader
from stream_app.sources.record import Record
from stream_app.stories.settings import StorySettings
from stream_app.worker.faust_app import listen, serve
from stream_app.worker.process import Worker
from stream_app.worker.settings import WorkerSettings

# The stories are short, so their summaries must be too.
SUMMARY_WORDS = 55
DEFAULTS = Options(max_words=SUMMARY_WORDS)
STORY_SETTINGS = StorySettings(budget=DEFAULTS.budget)


@asynccontextmanager
async def open_cluster(http_port: int) -> AsyncIterator[tuple[KafkaSettings, Worker]]:
    """A broker with a worker that is ready. Port 0 is any free one."""
    with listen("127.0.0.1", http_port) as listener, EmbeddedBroker() as broker:
        kafka = KafkaSettings(broker=broker.address)
        settings = WorkerSettings(kafka=kafka, defaults=DEFAULTS, stories=STORY_SETTINGS)
        worker, stop = Worker(settings), asyncio.Event()
        serving = asyncio.create_task(serve(settings, worker, listener, stop))
        try:
            while not serving.done() and (await worker.readiness()).status != HTTPStatus.OK:
                await asyncio.sleep(0.02)
            if serving.done():
                serving.result()
            yield kafka, worker
        finally:
            stop.set()
            await serving


async def feed_stories(kafka: KafkaSettings, rate: float, stop: asyncio.Event) -> int:
    """Send the stories round after round, as `en-ferry-1` and so on. Returns how many were sent.

    The reports of the developing story go in between those of the first round.
    """
    stories, reports = load_stories(), load_developing_story()
    editions = ({**story, "id": f"{story['id']}-{number}"} for number in count(1) for story in stories)
    async with open_sender(kafka, DocumentReader(), warn, rate) as sender:
        while not stop.is_set():
            await sender.send([Record("demo", next(editions))])
            if reports and sender.sent % 3 == 2:
                await sender.send([Record("demo", reports.pop(0))])
    return sender.sent
