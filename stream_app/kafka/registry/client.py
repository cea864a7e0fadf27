"""Fetches each schema once, and decodes records with it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.error import SchemaRegistryError

from stream_app.errors import DocumentError, UserError
from stream_app.kafka.registry import avro, protobuf
from stream_app.kafka.registry.errors import RegistryUnavailable
from stream_app.kafka.registry.settings import RegistrySettings
from stream_app.messages.codecs import exact_json, framing
from stream_app.messages.codecs.json_types import to_json_types

# An unknown id is asked for again after the first time, and forgotten after the second.
ASK_AGAIN_SECONDS, FORGET_SECONDS = 5, 600
# No such subject, version or schema. Any other 404 comes from a wrong URL or a proxy.
_NOT_FOUND = (40401, 40402, 40403)
_REFUSED_SCHEMA = (409, 422)


class _Decoder(NamedTuple):
    format: str
    decode: Callable[[bytes], Any]


class _Unusable(NamedTuple):
    cause: str
    since: float


class SchemaRegistry:
    """A codec for values in Confluent's wire format. Threads may share it."""

    def __init__(self, settings: RegistrySettings) -> None:
        self._settings = settings
        self._decoders: dict[int, _Decoder] = {}
        self._unusable: dict[int, _Unusable] = {}
        try:
            self._client = SchemaRegistryClient(settings.for_client())
            # A client keeps one form of each schema. This one keeps Protobuf's compiled form.
            self._compiled = SchemaRegistryClient(settings.for_client())
        except OSError as error:
            raise UserError(f"cannot use the registry's certificate, key or key password: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        """Each worker process makes a client of its own."""
        return SchemaRegistry, (self._settings,)

    def missing_schema(self, value: object) -> int | None:
        """The id to `load` before this value is decoded, if there is one."""
        if (schema_id := framing.schema_id(value)) is None or schema_id in self._decoders:
            return None
        unusable = self._unusable.get(schema_id)
        return None if unusable and time.monotonic() - unusable.since < ASK_AGAIN_SECONDS else schema_id

    def load(self, schema_id: int) -> None:
        """Waits for the registry. Raises `RegistryUnavailable` unless it answers about this id."""
        try:
            with self._asking():
                schema = self._client.get_schema(schema_id)
                if schema.schema_type == "PROTOBUF":
                    schema = self._compiled.get_schema(schema_id, fmt="serialized")
                if schema.schema_str is None:
                    raise ValueError("the answer holds no schema")
                imports = {} if schema.schema_type == "JSON" else self._imports(schema, {})
        except SchemaRegistryError:
            self._give_up(
                schema_id, f"the registry has no schema {schema_id}, or lacks one that it refers to"
            )
            return
        try:
            self._decoders[schema_id] = _build_decoder(schema.schema_type, schema.schema_str, imports)
        except Exception as error:
            self._give_up(schema_id, f"schema {schema_id} cannot be used: {str(error)[:200]!r}")

    def decode(self, value: bytes) -> dict[str, Any]:
        """After `load` it never waits, and raises only `DocumentError`. A bare string is the text."""
        schema_id = framing.schema_id(value)
        assert schema_id is not None
        if schema_id not in self._decoders and schema_id not in self._unusable:
            self.load(schema_id)
        if (decoder := self._decoders.get(schema_id)) is None:
            raise DocumentError("unknown_schema", self._unusable[schema_id].cause)
        try:
            record = decoder.decode(value[framing.HEADER_BYTES :])
        except Exception as error:
            if isinstance(error, DocumentError) and error.code == "too_large":
                raise
            # A library's message may quote the document.
            cause = (
                f"the payload is not valid {decoder.format} for schema {schema_id} ({type(error).__name__})"
            )
            raise DocumentError("invalid_payload", cause) from None
        if not isinstance(record, dict | str):
            raise DocumentError("invalid_document", f"schema {schema_id} gives neither a record nor a string")
        return {"text": record} if isinstance(record, str) else record

    def register(self, subject: str, avro_schema: str) -> int:
        """The schema's id. If the subject has it already, the right to read is enough."""
        schema = Schema(avro_schema, "AVRO")
        with self._asking():
            try:
                try:
                    found = self._client.lookup_schema(subject, schema).schema_id
                except SchemaRegistryError as error:
                    if error.error_code not in _NOT_FOUND:
                        raise
                    found = None
                return found or self._client.register_schema(subject, schema)
            except SchemaRegistryError as error:
                if error.http_status_code not in _REFUSED_SCHEMA and error.error_code not in _NOT_FOUND:
                    raise
                refusal = str(error.error_message)[:200]
        raise UserError(f"the registry refuses the summary's schema for {subject}: {refusal!r}")

    def _imports(self, schema: Schema, found: dict[str, str]) -> dict[str, str]:
        """The schemas that this one refers to, by name. Each comes after those that it needs itself."""
        client, form = (
            (self._compiled, "serialized") if schema.schema_type == "PROTOBUF" else (self._client, None)
        )
        for each in schema.references or ():
            if (name := str(each.name)) not in found and not protobuf.is_built_in(name):
                version = client.get_version(
                    str(each.subject), each.version or "latest", deleted=True, fmt=form
                )
                self._imports(version.schema, found)
                found[name] = str(version.schema.schema_str)
        return found

    def _give_up(self, schema_id: int, cause: str) -> None:
        now = time.monotonic()
        self._unusable[schema_id] = _Unusable(cause, now)
        for other, unusable in self._unusable.copy().items():
            if now - unusable.since > FORGET_SECONDS:
                self._unusable.pop(other, None)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Only "not found" is an answer. Any other failure is no fault of a record."""
        place = f"the schema registry at {self._settings.url}"
        try:
            yield
        except SchemaRegistryError as error:
            if error.error_code in _NOT_FOUND:
                raise
            status = error.http_status_code
            hint = {401: "; check the login", 403: "; check the login's rights", 404: "; check the URL"}
            raise RegistryUnavailable(f"{place} answers with status {status}{hint.get(status, '')}") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise RegistryUnavailable(f"no usable answer from {place} ({cause})") from None


def _build_decoder(kind: str | None, schema: str, imports: dict[str, str]) -> _Decoder:
    if kind == "JSON":
        return _Decoder("JSON", lambda payload: exact_json.loads(payload.decode()))
    if kind not in (None, "AVRO", "PROTOBUF"):
        raise ValueError(f"its type is {kind}")
    name, build = ("Protobuf", protobuf.decoder) if kind == "PROTOBUF" else ("Avro", avro.decoder)
    decode = build(schema, imports)
    return _Decoder(name, lambda payload: to_json_types(decode(payload)))
