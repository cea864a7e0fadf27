"""A watchlist entry as JSON."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from stream_app.focus.entries import Entry, MatchMode, Term

_Phrases = Annotated[list[str], Field(fail_fast=True)]

# A class could not have a field that is called `with`.
EntryFields = TypedDict(
    "EntryFields",
    {
        "name": str,
        "aliases": NotRequired[_Phrases],
        "exclude": NotRequired[Annotated[_Phrases, Field(description="A match inside one does not count.")]],
        "with": NotRequired[Annotated[_Phrases, Field(description="The document must have one of these.")]],
        "match": NotRequired[MatchMode],
        "list": NotRequired[
            Annotated[str, Field(description="By default, the first of the message's lists.")]
        ],
        "focus": NotRequired[Annotated[bool, Field(description="Prefer the sentences with a match.")]],
    },
)


def read_entry(fields: str | Mapping[str, Any], default_list: str) -> Entry | Term:
    if isinstance(fields, str):
        return Term(fields.strip())
    aliases, exclude, with_ = fields.get("aliases", ()), fields.get("exclude", ()), fields.get("with", ())
    match, list_name = fields.get("match", "forms"), fields.get("list", default_list)
    return Entry(fields["name"], aliases, exclude, with_, match, list_name, fields.get("focus", False))


def entry_fields(entry: Entry | Term, default_list: str) -> str | dict[str, Any]:
    """Only the fields that differ from their defaults."""
    if isinstance(entry, Term):
        return entry.name
    fields = {
        "name": entry.name,
        "aliases": list(entry.aliases),
        "exclude": list(entry.exclude),
        "with": list(entry.with_),
        "match": entry.match != "forms" and entry.match,
        "list": entry.list != default_list and entry.list,
        "focus": entry.focus,
    }
    return {key: value for key, value in fields.items() if value}
