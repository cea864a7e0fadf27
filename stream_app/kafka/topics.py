"""The shape of each topic, and creating those that are missing."""

import asyncio

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.protocol.metadata import MetadataRequest

from stream_app.errors import UserError
from stream_app.kafka.clients import CONNECT_SECONDS, open_admin
from stream_app.kafka.settings import KafkaSettings

DATA_PARTITIONS = 6
_BROKER_DEFAULT = -1


def partition_count(kafka: KafkaSettings, topic: str) -> int:
    data_topics = (*kafka.documents_topics, kafka.summaries_topic, *kafka.story_topics)
    return DATA_PARTITIONS if topic in data_topics else 1


async def ensure_topics(kafka: KafkaSettings, *topics: str) -> None:
    """Create those of the topics (by default, all) that are missing. Existing ones are left alone."""
    async with open_admin(kafka) as admin:
        missing = set(topics or kafka.topics) - set(await admin.list_topics())
        if not missing:
            return
        try:
            response = await admin.create_topics([_new_topic(kafka, name) for name in sorted(missing)])
        except errors.IncompatibleBrokerVersion:
            # The embedded broker has no such request, but makes any topic that it is asked about.
            await admin._send_request(MetadataRequest(list(missing), allow_auto_topic_creation=True))
            return
        for name, code, *_ in response.topic_errors:
            if (error := errors.for_code(code)) not in (errors.NoError, errors.TopicAlreadyExistsError):
                raise UserError(
                    f"the topic {name} is missing or hidden from this user, and the broker would not "
                    f"create it ({error.__name__})"
                )
        await _until_listed(admin, missing)


def _new_topic(kafka: KafkaSettings, name: str) -> NewTopic:
    configs = {
        kafka.control_topic: {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"},
        kafka.status_topic: {
            "cleanup.policy": "delete",
            "retention.ms": "3600000",
            "segment.ms": "600000",
            "message.timestamp.type": "LogAppendTime",
        },
        # A dead letter can be as large as the largest input, plus its headers.
        kafka.dead_letters_topic: {"max.message.bytes": str(8 * 2**20)},
        # A restore also reads the newest segment, which is never compacted, and every deletion that is kept.
        kafka.changelog_topic: {
            "cleanup.policy": "compact",
            "segment.bytes": str(64 * 2**20),
            "delete.retention.ms": "900000",
        },
    }
    topic = NewTopic(name, partition_count(kafka, name), 1, topic_configs=configs.get(name))
    topic.replication_factor = _BROKER_DEFAULT  # Brokers take this; aiokafka's constructor does not.
    return topic


async def _until_listed(admin: AIOKafkaAdminClient, topics: set[str]) -> None:
    for _ in range(CONNECT_SECONDS * 20):
        if topics <= set(await admin.list_topics()):
            return
        await asyncio.sleep(0.05)
    raise UserError(f"created {', '.join(sorted(topics))}, but the broker does not list them")
