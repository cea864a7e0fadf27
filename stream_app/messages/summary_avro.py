"""The summary as an Avro record. Its schema is derived from `SummaryMessage`."""

from typing import Any

from pydantic import TypeAdapter

from stream_app.messages.codecs import exact_json
from stream_app.messages.summary import SummaryMessage

_TYPES = {"string": "string", "integer": "long", "number": "double", "boolean": "boolean", "null": "null"}
_LONG = range(-(2**63), 2**63)


def avro_schema() -> dict[str, Any]:
    root = TypeAdapter(SummaryMessage).json_schema()
    root["properties"]["meta"] = {"type": "string", "description": "The document's, as JSON text."}
    undefined = root["$defs"]

    def convert(node: dict[str, Any]) -> Any:
        if name := node.get("$ref", "").rpartition("/")[2]:
            # Avro defines a type where it is first used, and names it from then on.
            return convert(undefined.pop(name)) if name in undefined else name
        if "anyOf" in node:
            return sorted(map(convert, node["anyOf"]), key=lambda each: each != "null")
        if "properties" in node:
            fields = [
                field(name, each, name in node["required"]) for name, each in node["properties"].items()
            ]
            return {"type": "record", "name": node["title"], "doc": node["description"], "fields": fields}
        if node["type"] == "array":
            return {"type": "array", "items": convert(node["items"])}
        if node["type"] == "object":
            return {"type": "map", "values": convert(node["additionalProperties"])}
        return _TYPES[node["type"]]

    def field(name: str, node: dict[str, Any], required: bool) -> dict[str, Any]:
        kind = {"type": convert(node)} if required else {"type": ["null", convert(node)], "default": None}
        return {"name": name, **kind, **({"doc": node["description"]} if "description" in node else {})}

    return {"namespace": "muse_stream", **convert(root)}


def to_avro(message: SummaryMessage) -> dict[str, Any]:
    record: dict[str, Any] = dict(message)
    if "meta" in message:
        record["meta"] = exact_json.dumps(message["meta"]).decode()
    if isinstance(message["id"], int) and message["id"] not in _LONG:
        record["id"] = str(message["id"])
    return record
