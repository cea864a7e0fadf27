"""Takes each alert from Kafka to a webhook, at least once.

An alert that the webhook does not take is set aside on a topic of its own, so that the others go on, and is
offered again from there. An offset is committed only when its alert was accepted or set aside.
"""

import asyncio
import logging
import random
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal

import aiohttp
import orjson
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors
from pydantic import TypeAdapter, ValidationError

from stream_app.kafka.clients import closing, open_producer, start_consumer
from stream_app.kafka.headers import ERROR_MESSAGE, header_text
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.messages.alert import AlertMessage
from stream_app.notify.chat import chat_message
from stream_app.notify.story_filter import StoryFilter
from stream_app.notify.webhook import Answer, Outcome, Webhook
from stream_app.worker.tasks import run_until_one_ends

ATTEMPTS = 5
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.5, 60
FIRST_RESEND_SECONDS, LONGEST_RESEND_SECONDS = 10, 6 * 3600
GROUP_HEADER = "notify.group"

_ALERT = TypeAdapter(AlertMessage)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NotifySettings:
    kafka: KafkaSettings
    group: str
    format: Literal["json", "slack"] = "json"
    watch: Sequence[str] = ()
    only_new: bool = False
    stories: bool = False


class Notifier:
    def __init__(self, settings: NotifySettings, webhook: Webhook) -> None:
        self._settings, self._kafka, self._webhook = settings, settings.kafka, webhook
        self._watch = {name.strip().casefold() for name in settings.watch}
        self._resend_at, self._resend_delay = 0.0, FIRST_RESEND_SECONDS
        self._failed_in_a_row = 0
        self._stories = StoryFilter(settings.kafka) if settings.stories else None

    async def run(self) -> None:
        """Until it is cancelled. An alert that is on its way then is posted again at the next start."""
        kafka = self._kafka
        kafka.check_topics(kafka.alerts_topic, kafka.undelivered_topic)
        await ensure_topics(kafka, kafka.alerts_topic, kafka.undelivered_topic)
        if self._settings.only_new:
            await self._skip_to_end()
        async with AsyncExitStack() as clients:
            self._session = await clients.enter_async_context(aiohttp.ClientSession())
            self._producer = await clients.enter_async_context(open_producer(kafka))
            following_stories = [self._stories.follow()] if self._stories else []
            await run_until_one_ends(self._follow(), self._keep_resending(), *following_stories)

    async def _skip_to_end(self) -> None:
        """Only a group that has never run skips, so that a restart loses nothing."""
        async with open_reader(
            self._kafka, self._kafka.alerts_topic, group_id=self._settings.group
        ) as reader:
            ends = {reader.partitions[number]: end for number, end in (await reader.ends()).items()}
            if all([await reader.consumer.committed(partition) is None for partition in ends]):
                await reader.consumer.commit(ends)

    async def _follow(self) -> None:
        consumer = await start_consumer(
            self._kafka,
            group_id=self._settings.group,
            auto_offset_reset="earliest",
            # A webhook that is down can hold one alert for any length of time.
            max_poll_interval_ms=2**31 - 1,
        )
        async with closing(consumer):
            consumer.subscribe([self._kafka.alerts_topic])
            log.info(
                "posting the alerts of %s as the group %s", self._kafka.alerts_topic, self._settings.group
            )
            while True:
                for records in (await consumer.getmany(timeout_ms=1000, max_records=100)).values():
                    for record in records:
                        if await self._handle(record) or record is records[-1]:
                            await _commit(consumer, record)

    async def _handle(self, record: ConsumerRecord) -> bool:
        """Returns whether the record was an alert for this webhook."""
        if (alert := _parse(record)) is None:
            log.warning("partition %d, offset %d: not an alert", record.partition, record.offset)
            return False
        names = (alert["list"], *(entry["name"] for entry in alert["entries"]))
        if self._watch and self._watch.isdisjoint(map(str.casefold, names)):
            return False
        if self._stories and not await self._stories.is_news(alert, record):
            return False
        # When one alert after another fails, the server is the likelier cause, so each is given longer.
        answer = await self._post(alert, record.value, ATTEMPTS + 2 * self._failed_in_a_row)
        self._failed_in_a_row = self._failed_in_a_row + 1 if answer.outcome is Outcome.FAILED else 0
        if answer.outcome is not Outcome.ACCEPTED:
            await self._set_aside(record, alert, answer)
            self._resend_delay = (
                FIRST_RESEND_SECONDS if answer.outcome is Outcome.FAILED else self._resend_delay
            )
            self._resend_at = min(self._resend_at, time.monotonic() + self._resend_delay)
        return True

    async def _post(self, alert: AlertMessage, value: bytes, attempts: int) -> Answer:
        """While the webhook is unavailable, attempts are not counted."""
        body = orjson.dumps(chat_message(alert)) if self._settings.format == "slack" else value
        delay = FIRST_RETRY_SECONDS
        while True:
            answer = await self._webhook.post(self._session, alert["key"], body)
            attempts -= answer.outcome is Outcome.FAILED
            if answer.outcome in (Outcome.ACCEPTED, Outcome.REFUSED) or not attempts:
                return answer
            log.warning("alert %s: %s; it will be tried again", alert["key"], answer.cause)
            await asyncio.sleep(delay * random.uniform(1, 1.25))
            delay = min(2 * delay, LONGEST_RETRY_SECONDS)

    async def _set_aside(self, record: ConsumerRecord, alert: AlertMessage, answer: Answer) -> None:
        topic = self._kafka.undelivered_topic
        headers = [(GROUP_HEADER, self._settings.group.encode()), (ERROR_MESSAGE, answer.cause.encode())]
        await self._producer.send_and_wait(topic, record.value, record.key, headers=headers)
        log.warning(
            "alert %s: %s; it is kept in %s, and will be offered again", alert["key"], answer.cause, topic
        )

    async def _keep_resending(self) -> None:
        """At the start, when a URL may have been mended, and then ever more seldom while any are left."""
        while True:
            if time.monotonic() >= self._resend_at:
                self._resend_at = float("inf")
                if await self._resend():
                    self._resend_delay = min(4 * self._resend_delay, LONGEST_RESEND_SECONDS)
                    self._resend_at = min(self._resend_at, time.monotonic() + self._resend_delay)
                else:
                    self._resend_delay = FIRST_RESEND_SECONDS
            await asyncio.sleep(FIRST_RETRY_SECONDS)

    async def _resend(self) -> int:
        """Offer each of this group's undelivered alerts once. Returns how many were set aside again."""
        group, left = self._settings.group, 0
        async with open_reader(
            self._kafka, self._kafka.undelivered_topic, group_id=f"{group}.undelivered"
        ) as reader:
            starts = await reader.starts()
            for number, end in (await reader.ends()).items():
                done = await reader.consumer.committed(reader.partitions[number]) or 0
                async for page in reader.between(max(done, starts[number]), end, number):
                    for record in page:
                        if header_text(record, GROUP_HEADER) == group and (alert := _parse(record)):
                            answer = await self._post(alert, record.value, attempts=1)
                            if answer.outcome is not Outcome.ACCEPTED:
                                await self._set_aside(record, alert, answer)
                                left += 1
                        await _commit(reader.consumer, record)
        return left


def _parse(record: ConsumerRecord) -> AlertMessage | None:
    """Any client can write to the topic, and the key goes into a header and the log."""
    try:
        alert = _ALERT.validate_json(record.value or b"")
    except ValidationError:
        return None
    return alert if alert["key"].isascii() and alert["key"].isalnum() and len(alert["key"]) <= 64 else None


async def _commit(consumer: AIOKafkaConsumer, record: ConsumerRecord) -> None:
    try:
        await consumer.commit({TopicPartition(record.topic, record.partition): record.offset + 1})
    except (errors.CommitFailedError, errors.IllegalStateError):
        log.warning("the group moved on before a commit, so an alert may be posted twice")
