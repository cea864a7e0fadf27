"""Finds a document's fields in a record of another shape, so that a topic can be read as it is."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from types import MappingProxyType
from typing import Any

from stream_app.errors import UserError
from stream_app.messages.document import Document, is_blank

Paths = Mapping[str, str | Sequence[str]]


class FieldMap:
    """Maps field names, or `meta.NAME`, to dotted paths. An empty path leaves the field out.

    Of several paths for one field, the last that leads to something is used.
    """

    def __init__(self, paths: Paths = MappingProxyType({})) -> None:
        for name in paths:
            if name not in Document.model_fields and not name.startswith("meta."):
                known = ", ".join(Document.model_fields)
                raise UserError(f"cannot map the field {name!r}; the fields are {known} and meta.NAME")
        self.paths = {name: by_preference(given) for name, given in paths.items()}
        self._builds_meta = any(name.startswith("meta.") for name in paths)
        if self._builds_meta and "meta" in paths:
            raise UserError("map either meta or meta.NAME, not both")

    def sources(self, name: str) -> tuple[str, ...]:
        return self.paths.get(name) or (() if name in self.paths and name != "text" else (name,))

    def apply(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """A copy of the record, with each mapped field under its own name."""
        mapped = dict(record)
        if self._builds_meta:
            mapped["meta"] = {}
        for name, paths in self.paths.items():
            if name.startswith("meta."):
                mapped["meta"][name[5:]] = follow_first(record, paths)
            else:
                mapped[name] = follow_first(record, paths)
        return mapped


def by_preference(paths: str | Sequence[str]) -> tuple[str, ...]:
    """The last path first. An empty one cancels those before it."""
    return tuple(takewhile(bool, [paths] if isinstance(paths, str) else reversed(paths)))


def follow_first(record: Mapping[str, Any], paths: Sequence[str]) -> Any:
    """The first value that is not blank, else the first that is there at all."""
    blank = None
    for path in paths:
        if not is_blank(value := follow(record, path)):
            return value
        blank = value if blank is None else blank
    return blank


def follow(value: Any, path: str) -> Any:
    """The value at `path`, or None. A number indexes a list, and a key may itself hold dots."""
    if not path:
        return None
    if isinstance(value, dict):
        if path in value:
            return value[path]
        for end in (index for index, character in enumerate(path) if character == "."):
            if path[:end] in value:
                return follow(value[path[:end]], path[end + 1 :])
    elif isinstance(value, list):
        index, _, rest = path.partition(".")
        if index.isdecimal() and int(index) < len(value):
            return follow(value[int(index)], rest) if rest else value[int(index)]
    return None
