"""The messages of the control topic."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from stream_app.errors import UserError
from stream_app.focus.entries import DEFAULT_LIST, check_list_name
from stream_app.messages.entries import EntryFields
from stream_app.models.model_file import ModelFile, parse_model_file

MAX_CONTROL_BYTES = 1_000_000
MAX_LISTS = MAX_PARTS = 1000

RouteField = Literal["source", "lang", "language", "script"]
ModelId = Annotated[
    str, Field(min_length=1, max_length=200, description="The id of a model published earlier in the log.")
]
_ROUTE_VALUES = {
    "script": (re.compile(r"[A-Za-z]{4}"), "an ISO 15924 code, such as Hebr"),
    "lang": (re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*"), "a language tag, such as he or pt-BR"),
    "language": (re.compile(r"[A-Za-z]{2,3}"), "a language as summaries name it, such as he or pt"),
}


class _Change(BaseModel):
    # Unknown fields are refused, because ignoring a misspelt one would make a different change.
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    note: str | None = Field(default=None, max_length=500, description="Who and why, for the history.")


class Publish(_Change):
    """Adds a model to the log, and may make it the default."""

    type: Literal["model"] = "model"
    activate: bool = False
    model: ModelFile

    @field_validator("model", mode="before")
    @classmethod
    def _is_valid(cls, model: Any) -> ModelFile:
        return model if isinstance(model, ModelFile) else parse_model_file(model)


class Activate(_Change):
    """Makes a published model the default."""

    type: Literal["activate"] = "activate"
    model: ModelId


class Rollback(_Change):
    """Undoes the activations that followed an earlier default.

    It names where it leads, so a duplicate is harmless, and a worker that refused one of those
    activations ends up where the others do.
    """

    type: Literal["rollback"] = "rollback"
    to: ModelId | None = Field(description="An earlier default, or null for each worker's own --model.")


class Route(_Change):
    """Sends the documents of one source, stated or detected language, or script to a model.

    Null removes the route."""

    type: Literal["route"] = "route"
    by: RouteField
    value: str = Field(min_length=1, max_length=200)
    model: ModelId | None

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if self.by in _ROUTE_VALUES:
            pattern, expected = _ROUTE_VALUES[self.by]
            if not pattern.fullmatch(self.value):
                raise ValueError(f"{self.by} must be {expected}, not {self.value!r}")
        return self


class Canary(_Change):
    """Gives a model a share of the documents that no route takes. Null ends the canary."""

    type: Literal["canary"] = "canary"
    model: ModelId | None
    share: float = Field(default=0.05, gt=0, le=1)


class Shadow(_Change):
    """Has a model score every document without touching the output. Null ends the shadow."""

    type: Literal["shadow"] = "shadow"
    model: ModelId | None


class SetWatchlist(_Change):
    """Replaces the list that is called `default` with plain terms. No terms remove it."""

    type: Literal["watchlist"] = "watchlist"
    terms: list[str] = Field(fail_fast=True)


class SetEntries(_Change):
    """Replaces the named lists, and removes them if there are no entries.

    Entries that do not fit in one message are sent in parts, which take effect when all have arrived.
    """

    type: Literal["entries"] = "entries"
    lists: list[str] = Field(min_length=1, max_length=MAX_LISTS, fail_fast=True)
    upload: str = Field(default="", max_length=100, description="The same in all parts, and in no others.")
    part: int = Field(default=1, ge=1)
    parts: int = Field(default=1, ge=1, le=MAX_PARTS)
    entries: list[EntryFields | str] = Field(
        fail_fast=True, description="A string is a plain term of `default`."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.part > self.parts or (self.parts > 1 and not self.upload):
            raise ValueError("part must be from 1 to parts, and several parts need an upload")
        for name in self.lists:
            check_list_name(name)
        first = self.lists[0]
        used = {DEFAULT_LIST if isinstance(each, str) else each.get("list", first) for each in self.entries}
        if unnamed := used.difference(self.lists):
            raise ValueError(f"an entry belongs to the list {min(unnamed)[:100]!r}, which is not in lists")
        return self


ControlMessage = Publish | Activate | Rollback | Route | Canary | Shadow | SetWatchlist | SetEntries
CONTROL_MESSAGE: TypeAdapter[ControlMessage] = TypeAdapter(
    Annotated[ControlMessage, Field(discriminator="type")]
)


def parse_control(value: bytes | None) -> ControlMessage:
    if not value:
        raise UserError("the message is empty")
    _check_size(value)
    try:
        # Model files are read with this parser too, so a model has the same id on disk and in the log.
        fields = json.loads(value)
    except RecursionError:
        raise UserError("the message is nested too deeply") from None
    except ValueError as error:
        raise UserError(f"the message is not JSON: {error}") from None
    return control_message(fields)


def control_message(fields: object) -> ControlMessage:
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise UserError('the message must be a JSON object with a "type"')
    try:
        return CONTROL_MESSAGE.validate_python(fields)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        if first["type"] == "value_error":
            raise UserError(first["msg"].removeprefix("Value error, ")) from None
        place = ".".join(map(str, first["loc"][1:])) or "type"
        cause = first["msg"].replace("Extra inputs are not permitted", "unknown key")
        raise UserError(f"{place}: {cause}") from None


def encode_control(message: ControlMessage) -> bytes:
    fields = message.model_dump(exclude={"note"} if message.note is None else None)
    if isinstance(message, Publish):
        # Default values are left out, so an older worker can read a model that uses no newer feature.
        fields["model"] = json.loads(message.model.canonical)
    value = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
    _check_size(value)
    return value


def _check_size(value: bytes) -> None:
    if len(value) > MAX_CONTROL_BYTES:
        raise UserError(f"the message has {len(value):,} bytes, over the limit of {MAX_CONTROL_BYTES:,}")
