"""Reads Protobuf payloads, with message types that are built from the registry's descriptors."""

import re
from base64 import b64decode
from collections.abc import Callable, Mapping
from decimal import Decimal
from importlib import import_module
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

_BUILT_IN = re.compile(r"(google/protobuf|google/type|confluent|confluent/types?)/\w+\.proto", re.ASCII)
_HAVE_A_JSON_FORM = ("timestamp", "duration", "struct", "field_mask")


def is_built_in(name: str) -> bool:
    """A registry need not hold these files, as every client has them."""
    return bool(_BUILT_IN.fullmatch(name))


def decoder(schema: str, imports: Mapping[str, str]) -> Callable[[bytes], Any]:
    pool, added = DescriptorPool(), set()

    def add(name: str, file: FileDescriptorProto) -> None:
        added.add(name)
        for needed in file.dependency:
            if needed not in added:
                add(needed, _built_in(needed) if is_built_in(needed) else _parse(imports[needed]))
        file.name = name
        pool.Add(file)

    add("payload", root := _parse(schema))

    def decode(payload: bytes) -> Any:
        (first, *inner), start = _message_indexes(payload)
        described = root.message_type[first]
        names = [root.package, described.name]
        for index in inner:
            names.append((described := described.nested_type[index]).name)
        message_type = GetMessageClass(pool.FindMessageTypeByName(".".join(filter(None, names))))
        return _fields(message_type.FromString(payload[start:]))

    return decode


def _parse(schema: str) -> FileDescriptorProto:
    try:
        return FileDescriptorProto.FromString(b64decode(schema, validate=True))
    except ValueError:
        raise ValueError("this registry does not give Protobuf schemas with format=serialized") from None


def _built_in(name: str) -> FileDescriptorProto:
    package = "confluent_kafka.schema_registry." if name.startswith("confluent") else ""
    module = import_module(f"{package}{name.removesuffix('.proto').replace('/', '.')}_pb2")
    return FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)


def _message_indexes(payload: bytes) -> tuple[list[int], int]:
    """The way to the message's type in its file, and where the message begins. No index means the first."""
    count, position = _zigzag(payload, 0)
    indexes = []
    for _ in range(count):
        index, position = _zigzag(payload, position)
        indexes.append(index)
    return indexes or [0], position


def _zigzag(payload: bytes, position: int) -> tuple[int, int]:
    number = 0
    for size, byte in enumerate(payload[position : position + 5]):
        number |= (byte & 0x7F) << (7 * size)
        if byte < 0x80 and number % 2 == 0:
            return number // 2, position + size + 1
    raise ValueError("not a message index")


def _fields(message: Any) -> Any:
    """Protobuf's own JSON form would turn 64-bit integers into strings, and rename the fields."""
    name, file = message.DESCRIPTOR.full_name, message.DESCRIPTOR.file.name
    if file == "google/protobuf/wrappers.proto":
        return message.value
    if file.removeprefix("google/protobuf/").removesuffix(".proto") in _HAVE_A_JSON_FORM and is_built_in(
        file
    ):
        return MessageToDict(message)
    if name == "google.type.Date":
        return f"{message.year:04}-{message.month:02}-{message.day:02}"
    if name == "confluent.type.Decimal":
        return Decimal(f"{int.from_bytes(message.value, signed=True)}e{-message.scale}")
    return {field.name: _value(field, value) for field, value in message.ListFields()}


def _value(field: Any, value: Any) -> Any:
    if isinstance(value, Message):
        return _fields(value)
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: _value(field.message_type.fields_by_name["value"], value[key]) for key in sorted(value)}
    if not isinstance(value, str | bytes | int | float):
        return [_value(field, each) for each in value]
    if field.enum_type and value in field.enum_type.values_by_number:
        return field.enum_type.values_by_number[value].name
    return value
