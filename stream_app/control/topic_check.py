"""Names the settings of a control topic that would lose or reorder its messages."""

import logging
from collections.abc import Mapping

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, for_code

logger = logging.getLogger(__name__)

_NEEDED = {
    "cleanup.policy": ("delete", "compaction removes earlier messages"),
    "retention.ms": ("-1", "old messages expire"),
    "retention.bytes": ("-1", "old messages are dropped for room"),
}


async def check_topic(admin: AIOKafkaAdminClient, topic: str) -> list[str]:
    partitions, config = 1, {}
    try:
        partitions = len((await admin.describe_topics([topic]))[0]["partitions"])
        config = await retention_of(admin, topic)
    except KafkaError as error:
        logger.info("The retention of %s was not checked: %s", topic, type(error).__name__)
    return topic_faults(topic, partitions, config)


def topic_faults(topic: str, partitions: int, config: Mapping[str, str]) -> list[str]:
    faults = [
        f"{topic} has {name}={config[name]}, so {harm} and a new worker would differ from the others; fix: "
        f"kafka-configs.sh --bootstrap-server BROKER --alter --topic {topic} --add-config {name}={needed}"
        for name, (needed, harm) in _NEEDED.items()
        if config.get(name, needed) != needed
    ]
    if partitions > 1:
        faults.append(
            f"{topic} has {partitions} partitions, and messages outside partition 0 are ignored; fix: "
            "create a topic with one partition and name it with --control-topic"
        )
    return faults


async def retention_of(admin: AIOKafkaAdminClient, topic: str) -> dict[str, str]:
    """The settings that decide which of a topic's records are kept."""
    resource = ConfigResource(ConfigResourceType.TOPIC, topic, dict.fromkeys(_NEEDED))
    (response,) = await admin.describe_configs([resource])
    ((error_code, *_, entries),) = response.resources
    if error_code:
        raise for_code(error_code)()
    return {name: value for name, value, *_ in entries}
