"""Every generated file, by path."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from schemas.generator.asyncapi import asyncapi
from schemas.generator.examples import examples
from schemas.generator.headers import DeadLetterHeaders, SummaryHeaders
from stream_app.messages.alert import AlertMessage
from stream_app.messages.control import CONTROL_MESSAGE
from stream_app.messages.document import Document
from stream_app.messages.status import WorkerStatus
from stream_app.messages.story import DigestStory, StoryEvent
from stream_app.messages.summary import SummaryMessage
from stream_app.messages.summary_avro import avro_schema
from stream_app.models.model_file import ModelFile

FOLDER = Path(__file__).parents[1]
TYPES: dict[str, TypeAdapter[Any]] = {
    "document": TypeAdapter(Document),
    "summary": TypeAdapter(SummaryMessage),
    "summary-headers": TypeAdapter(SummaryHeaders),
    "alert": TypeAdapter(AlertMessage),
    "story": TypeAdapter(StoryEvent),
    "digest": TypeAdapter(DigestStory),
    "dead-letter": TypeAdapter(DeadLetterHeaders),
    "control": CONTROL_MESSAGE,
    "status": TypeAdapter(WorkerStatus),
    "model": TypeAdapter(ModelFile),
}


class _PlainSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        """`discriminator` is OpenAPI's keyword, and AsyncAPI reads it otherwise. What it implies is kept."""
        union = super().tagged_union_schema(schema)
        if tag := union.pop("discriminator", None):
            union |= {"type": "object", "required": [tag["propertyName"]]}
        return union


def json_schema(name: str) -> dict[str, Any]:
    return {"$schema": _PlainSchema.schema_dialect, **TYPES[name].json_schema(schema_generator=_PlainSchema)}


def expected_files() -> dict[Path, str]:
    contents = {
        **{f"{name}.schema.json": json_schema(name) for name in TYPES},
        **{f"examples/{name}.json": example for name, example in examples().items()},
        "asyncapi.json": asyncapi(),
        "summary.avsc": avro_schema(),
    }
    return {
        FOLDER / name: json.dumps(content, indent=2, ensure_ascii=False) + "\n"
        for name, content in contents.items()
    }
