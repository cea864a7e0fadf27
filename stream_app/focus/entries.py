"""What a watchlist is made of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from stream_app.errors import UserError

MAX_TERM_CHARS = 200
MAX_VALUES = 1000
MAX_ENTRIES = 1_000_000
MAX_LIST_CHARS = 100
DEFAULT_LIST = "default"

MatchMode = Literal["forms", "exact", "case"]
MATCH_MODES: tuple[MatchMode, ...] = get_args(MatchMode)

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

# What other search tools take as syntax, and what to do in its place.
_OTHER_SYNTAX = {
    r"\*(?!$)": "* works only at the very end; an entry of a CSV table finds every form of every word",
    r"(?:^|\s)[-!][^\s-]|\sNOT\s(?=.*[a-z])": "this excludes nothing; use the column `exclude`",
    r"(?:^|\s)\+[^\s\d]|\s(?:AND|&&|NEAR)[\s/](?=.*[a-z])": "this requires nothing; use the column `with`",
    r"\sOR\s|\|": "this is one phrase; use another row, or the column `aliases`",
    r"\w\?\w|\w~\d*$|\[\w+\]\w|\\[bdsw]|^\^|\w\$$|^/.*/$": "wildcards and patterns are not supported",
    r"^#": "# is ignored, so this finds the word alone; a comment needs a space after #",
    r"</?[a-z]+>|&(?:[a-z]{2,6}|#\d+);": "HTML is not read, so its tags count as words",
    r"\s#\s|\s//": "a comment needs a line of its own",
}
_ANY_OTHER_SYNTAX = re.compile("|".join(_OTHER_SYNTAX))


@dataclass(frozen=True, slots=True)
class Entry:
    """A name to look for. A value that cannot be used raises a `ValueError`."""

    name: str
    aliases: Sequence[str] = ()
    exclude: Sequence[str] = ()  # phrases inside which a match does not count
    with_: Sequence[str] = ()  # words of which the document must have one
    match: MatchMode = "forms"
    list: str = DEFAULT_LIST
    focus: bool = False  # put the sentences with a match first in the summary

    def __post_init__(self) -> None:
        check_phrase(self.name, "name")
        for field, values in (("aliases", self.aliases), ("exclude", self.exclude), ("with", self.with_)):
            if isinstance(values, str) or len(values) > MAX_VALUES:
                raise UserError(f"{field} of {self.name!r} must be a list of at most {MAX_VALUES:,} phrases")
            for value in values:
                check_phrase(value, f"value of {field}")
            if not isinstance(values, tuple):
                object.__setattr__(self, field.replace("with", "with_"), tuple(values))
        if self.match not in MATCH_MODES:
            raise UserError(f"match must be forms, exact or case, not {str(self.match)[:40]!r}")
        if self.list != DEFAULT_LIST:
            check_list_name(self.list)


@dataclass(frozen=True, slots=True)
class Term:
    """A line of a plain list. It matches as a phrase of a query does, and focuses the summary."""

    name: str
    list = DEFAULT_LIST
    focus = True

    def __post_init__(self) -> None:
        check_phrase(self.name, "term")


def as_entry(value: Entry | Term | str) -> Entry | Term:
    """A string is a plain term."""
    if isinstance(value, Entry | Term):
        return value
    if not isinstance(value, str):
        raise TypeError(f"an entry must be an Entry or a string, not {type(value).__name__}")
    return Term(value.strip())


def unsupported_syntax(entry: Entry | Term) -> Iterator[str]:
    """A warning for each phrase that seems to be written for another tool."""
    values = () if isinstance(entry, Term) else (*entry.aliases, *entry.exclude, *entry.with_)
    for phrase in (entry.name, *values):
        if _ANY_OTHER_SYNTAX.search(phrase):
            advice = next(text for pattern, text in _OTHER_SYNTAX.items() if re.search(pattern, phrase))
            yield f"{phrase!r}: {advice}"
    for value in values:
        if re.search(r";|,.*,", value):
            yield f"{value!r}: this is one phrase; put | between values"


def check_phrase(text: str, what: str) -> None:
    if not isinstance(text, str) or len(text) > MAX_TERM_CHARS or not _LETTER_OR_DIGIT.search(text):
        raise UserError(
            f"the watchlist {what} {str(text)[:40]!a} needs a letter or digit, "
            f"and {MAX_TERM_CHARS} characters at most"
        )


def check_list_name(name: str) -> None:
    if not 0 < len(name) <= MAX_LIST_CHARS or name != name.strip() or _UNPRINTABLE.search(name):
        raise UserError(
            f"the list name {name[:40]!a} must be 1 to {MAX_LIST_CHARS} printable characters, "
            "with no space at either end"
        )
