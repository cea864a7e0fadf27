"""Finds the documents in an array, or in objects that span lines, without parsing them.

A streaming parser would stop at the first bad document, lose line numbers and round the numbers in `meta`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_STRING_REST = re.compile(r'(?:[^"\\\n]++|\\.?)*+(?P<end>["\n])?')
_OUTSIDE_STRING = re.compile(r'[]["{},]|[^]["{},]+')
_DEPTH_CHANGE = {"{": 1, "[": 1, "}": -1, "]": -1}


@dataclass
class RawValue:
    """The text of a line or of a JSON value. It stops growing once it is too long to be a document."""

    line: int
    chars_left: int
    parts: list[str] = field(default_factory=list)
    closed: bool = True

    def add(self, part: str) -> None:
        if self.chars_left >= 0:
            self.parts.append(part)
            self.chars_left -= len(part)

    @property
    def text(self) -> str:
        return "".join(self.parts)


def split_lines(chunks: Iterable[str], line: int, max_chars: int) -> Iterator[RawValue]:
    """Join the chunks of each line. `line` is the first one's number."""
    value = RawValue(line, max_chars)
    for chunk in chunks:
        value.add(chunk.removesuffix("\n"))
        if chunk.endswith("\n"):
            yield value
            value = RawValue(value.line + 1, max_chars)
    yield value


def split_values(chunks: Iterable[str], line: int, max_chars: int) -> Iterator[RawValue]:
    """The outermost values, with arrays unwrapped. If the input ends too soon, the last is not closed."""
    value, depth, in_array = None, 0, False
    for mark, token in _tokens(chunks):
        if depth == 0 and (mark in (",", "]") or (mark == "[" and not in_array)):
            in_array = mark == "[" or (in_array and mark == ",")
            if value:
                yield value
            value = None
        elif value or not token.isspace():
            if value and depth == 0 and mark == "{":
                yield value
                value = None
            value = value or RawValue(line, max_chars)
            value.add(token)
            depth = max(0, depth + _DEPTH_CHANGE.get(mark, 0))
            if depth == 0 and mark == "}":
                yield value
                value = None
        line += token.endswith("\n")
    if value and not depth:
        yield value
    if depth or in_array:
        yield RawValue(value.line if value else line, 0, closed=False)


def _tokens(chunks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a mark and a token's text. The mark is the text too, but is empty inside a string."""
    in_string = False
    for chunk in chunks:
        position = 0
        while position < len(chunk):
            match = (_STRING_REST if in_string else _OUTSIDE_STRING).match(chunk, position)
            assert match
            yield "" if in_string else match[0], match[0]
            # A line end closes a string too, so that a stray quote affects only its own line.
            in_string = not match["end"] if in_string else match[0] == '"'
            position = match.end()
