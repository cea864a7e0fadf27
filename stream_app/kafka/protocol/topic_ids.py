"""Asks a broker for the ids of topics. A topic that is deleted and created again gets a new id."""

import asyncio
from collections.abc import Collection
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, errors
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.metadata import MetadataRequest_v1, MetadataRequest_v4
from aiokafka.protocol.types import (
    Boolean,
    CompactArray,
    CompactString,
    Int16,
    Int32,
    Int64,
    Schema,
    TaggedFields,
)

ANSWER_SECONDS = 3
# aiokafka's connection groups 0 and 1 can be busy with a fetch, or with joining the consumer group.
_OWN_CONNECTION = 2
_STRING, _TAGS = CompactString("utf-8"), ("tags", TaggedFields)
_ID = ("id", Schema(("high", Int64), ("low", Int64)))


class TopicInfo(NamedTuple):
    id: str  # Empty before Kafka 2.8.
    partitions: int


class _ResponseV10(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = 3, 10
    _PARTITIONS = CompactArray(
        ("error_code", Int16),
        *((name, Int32) for name in ("partition", "leader", "leader_epoch")),
        *((name, CompactArray(Int32)) for name in ("replicas", "in_sync", "offline")),
        _TAGS,
    )
    _TOPICS = CompactArray(
        ("error_code", Int16),
        ("name", _STRING),
        _ID,
        ("is_internal", Boolean),
        ("partitions", _PARTITIONS),
        ("operations", Int32),
        _TAGS,
    )
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        (
            "brokers",
            CompactArray(("id", Int32), ("host", _STRING), ("port", Int32), ("rack", _STRING), _TAGS),
        ),
        ("cluster_id", _STRING),
        ("controller_id", Int32),
        ("topics", _TOPICS),
    )


class _RequestV10(RequestStruct):  # type: ignore[misc]
    API_KEY, API_VERSION, RESPONSE_TYPE, FLEXIBLE_VERSION = 3, 10, _ResponseV10, True
    SCHEMA = Schema(
        ("topics", CompactArray(_ID, ("name", _STRING), _TAGS)),
        *((name, Boolean) for name in ("create_topics", "with_cluster_operations", "with_topic_operations")),
        _TAGS,
    )


class _Metadata(Request[MetadataRequest_v1 | MetadataRequest_v4 | _RequestV10]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, topics: Collection[str]) -> None:
        self._topics = list(topics)

    def build(self, version: Any) -> Any:
        if version is _RequestV10:
            return version([((0, 0), name, {}) for name in self._topics], False, False, False, {})
        # Version 1 would create a topic that it names, so it asks for all of them.
        return version(self._topics, False) if version is MetadataRequest_v4 else version(None)


class TopicLookup:
    """It keeps to one broker for as long as that broker answers."""

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._client, self._node = consumer._client, None

    async def find(self, topics: Collection[str]) -> dict[str, TopicInfo]:
        """Those of the topics that exist and that this user may see. It never creates one."""
        nodes = [broker.nodeId for broker in self._client.cluster.brokers()]
        for node in sorted(nodes, key=lambda node: node != self._node):
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    response = await self._client.send(node, _Metadata(topics), group=_OWN_CONNECTION)
            except (errors.KafkaError, TimeoutError):
                if connection := self._client._conns.get((node, _OWN_CONNECTION)):
                    connection.close()
                continue
            self._node = node
            return {
                topic[1]: _info(topic) for topic in response.topics if not topic[0] and topic[1] in topics
            }
        raise errors.KafkaConnectionError("no broker answers")


def _info(topic: tuple[Any, ...]) -> TopicInfo:
    if len(topic) == 4:  # The versions before 10 have no id.
        return TopicInfo("", len(topic[3]))
    return TopicInfo("".join(f"{half % 2**64:016x}" for half in topic[2]), len(topic[4]))
