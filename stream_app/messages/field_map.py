"""Finds a document's fields in a record of another shape, so that a topic can be read as it is."""

from collections.abc import Mapping
from typing import Any

from stream_app.errors import UserError
from stream_app.messages.document import Document


class FieldMap:
    """Maps field names, or `meta.NAME`, to dotted paths. An empty path leaves the field out."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        for name in paths:
            if name not in Document.model_fields and not name.startswith("meta."):
                known = ", ".join(Document.model_fields)
                raise UserError(f"cannot map the field {name!r}; the fields are {known} and meta.NAME")
        self.paths = {name: path for name, path in paths.items() if not name.startswith("meta.")}
        self._meta_paths = {name[5:]: path for name, path in paths.items() if name.startswith("meta.")}
        if self._meta_paths and "meta" in self.paths:
            raise UserError("map either meta or meta.NAME, not both")

    def apply(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """A copy of the record, with each mapped field under its own name."""
        mapped = dict(record)
        for name, path in self.paths.items():
            mapped[name] = follow(record, path)
        if self._meta_paths:
            mapped["meta"] = {name: follow(record, path) for name, path in self._meta_paths.items()}
        return mapped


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
