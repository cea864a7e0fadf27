"""The headers that a worker adds to a record, each read as UTF-8."""

from typing import Annotated, Any

from pydantic import Field, create_model

from stream_app.kafka import headers as names

ERROR_CODES = (
    "too_large",
    "invalid_encoding",
    "invalid_json",
    "invalid_document",
    "invalid_option",
    "empty_text",
    "result_too_large",
    "internal_error",
    "batch_too_large",
    "worker_crashed",
    "unknown_schema",
    "invalid_payload",
    "invalid_signature",
)


def _header(description: str, **details: Any) -> Any:
    return Annotated[str, Field(description=description, **details)]


def _optional(description: str, **details: Any) -> Any:
    return _header(description, default_factory=str, **details)


_SOURCE = {
    names.SOURCE_TOPIC: _header("The topic of the input record."),
    names.SOURCE_PARTITION: _header("Its partition.", pattern="^[0-9]+$"),
    names.SOURCE_OFFSET: _header("Its offset.", pattern="^[0-9]+$"),
}
_HITS = {names.WATCHLIST: _optional("A JSON array of the terms that were hit, if any were.")}
_CAUSE = {
    names.ERROR_CODE: _header("The kind of fault.", json_schema_extra={"enum": list(ERROR_CODES)}),
    names.ERROR_MESSAGE: _header("The cause in one line, for people."),
    names.ERROR_TRUNCATED: _optional("The value's size, if it had to be cut to fit.", pattern="^[0-9]+$"),
}

SummaryHeaders = create_model(
    "SummaryHeaders", __doc__="A summary's headers, besides those of its input.", **_SOURCE, **_HITS
)
DeadLetterHeaders = create_model(
    "DeadLetterHeaders",
    __doc__="A dead letter's headers, besides those of its input. Its key and value are the input's bytes.",
    **_SOURCE,
    **_CAUSE,
)
