"""The stage that turns signatures into story events. Each input partition has its own stories."""

import asyncio
import logging
import time
from collections.abc import Iterator
from dataclasses import replace

from aiokafka import ConsumerRecord, TopicPartition

from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable
from stream_app.kafka.processing.output_records import OutputRecord, dead_letter
from stream_app.kafka.processing.stage import Stage
from stream_app.kafka.reader import open_reader
from stream_app.messages.codecs import exact_json
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.signature import Signature
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.stories.changelog import restore
from stream_app.worker.stories.metrics import StoryMetrics
from stream_app.worker.telemetry.metrics import Metrics

RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class StoryStage(Stage):
    """An engine runs ahead of its changelog. Undelivered outputs are dropped only together with it."""

    def __init__(self, settings: WorkerSettings, stories: StorySettings, metrics: Metrics) -> None:
        self._kafka, self._is_divided = settings.kafka, bool(settings.stories_by)
        self._all_partitions = self._one_partition = stories
        self._engines: dict[int, StoryEngine] = {}
        self._metrics, self._story_metrics = metrics, StoryMetrics(metrics.registry, self._engines.values())
        self.restore_progress_at = 0.0

    async def assign(self, partitions: set[TopicPartition]) -> None:
        began = time.monotonic()
        while True:
            try:
                await self._restore(sorted(each.partition for each in partitions))
                break
            except BrokerUnreachable as error:
                log.warning("waiting for the broker, to restore the stories: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
        seconds = time.monotonic() - began
        self._metrics.count_steps({"restore": seconds})
        count = sum(len(engine.store.stories) for engine in self._engines.values())
        log.info("stories restored", extra={"stories": count, "seconds": round(seconds, 1)})

    def process(self, records: Iterator[ConsumerRecord]) -> list[OutputRecord]:
        began = time.perf_counter()
        outputs = [output for record in records for output in self._outputs(record)]
        self._metrics.count_steps({"stories": time.perf_counter() - began})
        return outputs

    async def revoke(self) -> None:
        self._engines.clear()

    def delivered(self, outputs: list[OutputRecord]) -> None:
        self._story_metrics.events.inc(sum(each.topic == self._kafka.stories_topic for each in outputs))
        for output in outputs:
            if output.error_code:
                self._metrics.dead_letters.labels(output.error_code).inc()

    async def _restore(self, partitions: list[int]) -> None:
        self._engines.clear()
        async with open_reader(self._kafka, self._kafka.signatures_topic) as signatures:
            count = len(signatures.partitions)
        if self._is_divided:
            # The share does not depend on who owns what, so a rebalance cannot evict a story.
            share = self._all_partitions.max_bytes // count
            self._one_partition = replace(self._all_partitions, max_bytes=share)
        async with open_reader(self._kafka, self._kafka.changelog_topic) as changelog:
            if len(changelog.partitions) < count:
                raise UserError(f"{changelog.topic} needs {count} partitions, as {signatures.topic} has")
            for partition in partitions:
                if engine := await restore(changelog, partition, self._one_partition, self._note_progress):
                    self._engines[partition] = engine
                self._note_progress()

    def _note_progress(self) -> None:
        self.restore_progress_at = time.monotonic()

    def _outputs(self, record: ConsumerRecord) -> list[OutputRecord]:
        kafka, partition = self._kafka, record.partition
        try:
            signature = Signature.decode(record.value or b"")
        except UserError as error:
            return [dead_letter(record, kafka.dead_letters_topic, "invalid_signature", str(error))]
        if partition not in self._engines:
            self._engines[partition] = StoryEngine(self._one_partition)
        engine = self._engines[partition]
        expired, evicted = engine.expired, engine.evicted
        event, changes = engine.add(signature)
        self._story_metrics.count_ended(engine.expired - expired, engine.evicted - evicted)
        # The signature's headers are the document's, and name the document's place.
        key, value, headers = event["story"].encode(), exact_json.dumps(event), list(record.headers)
        return [
            *(
                OutputRecord(record, kafka.changelog_topic, *each, [], partition=partition)
                for each in changes
            ),
            OutputRecord(record, kafka.stories_topic, key, value, headers),
        ]
