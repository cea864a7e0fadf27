"""The AsyncAPI document, which describes the topics as a worker sees them."""

from typing import Any

from stream_app.kafka.settings import KafkaSettings


def _schema(name: str) -> dict[str, str]:
    return {"$ref": f"./{name}.schema.json"}


_DEAD_LETTER = {
    "contentType": "application/octet-stream",
    "headers": _schema("dead-letter"),
    "payload": {"description": "The input's value, byte for byte."},
}
_INTERNAL = {
    "contentType": "application/octet-stream",
    "payload": {"description": "For workers only. It carries a format number."},
}
# For each topic: what a worker does with it, what it is for, and its message.
_TOPICS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "documents": ("receive", "Documents to summarize.", {"payload": _schema("document")}),
    "summaries": (
        "send",
        "One summary for each document, with the input's key or else its id.",
        {"headers": _schema("summary-headers"), "payload": _schema("summary")},
    ),
    "alerts": (
        "send",
        "With --alerts: one for each document and list that was hit, with the summary's key.",
        {"payload": _schema("alert")},
    ),
    "stories": (
        "send",
        "With --stories: one event for each summarized document, keyed by its story.",
        {"payload": _schema("story")},
    ),
    "stories-signatures": (
        "send receive",
        "With --stories: what the story stage needs of each document, keyed by its --stories-by value.",
        _INTERNAL,
    ),
    "stories-changelog": ("send receive", "With --stories: the stories' state. Compacted.", _INTERNAL),
    "dead-letters": ("send", "The inputs that have no summary, and why.", _DEAD_LETTER),
    "control": (
        "receive",
        "Changes of model, routing and watchlist. One partition, kept for ever.",
        {"payload": _schema("control")},
    ),
    "status": ("send", "What each worker runs, keyed by its name.", {"payload": _schema("status")}),
}


def asyncapi() -> dict[str, Any]:
    defaults = KafkaSettings()
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "muse-stream worker", "version": "1"},
        "defaultContentType": "application/json",
        "servers": {"kafka": {"host": defaults.broker, "protocol": "kafka"}},
        "channels": {
            topic: {
                "address": f"{defaults.prefix}.{topic}",
                "description": purpose,
                "messages": {topic: message},
            }
            for topic, (_, purpose, message) in _TOPICS.items()
        },
        "operations": {
            f"{action}-{topic}": {"action": action, "channel": {"$ref": f"#/channels/{topic}"}}
            for topic, (actions, _, _) in _TOPICS.items()
            for action in actions.split()
        },
    }
