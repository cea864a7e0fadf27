"""Finds the documents in an array, or in objects that span lines, without parsing them.

A streaming parser would stop at the first bad document, lose line numbers and round the numbers in `meta`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from stream_app.errors import DocumentError
from stream_app.messages.codecs.exact_json import MAX_DEPTH

_STRING_REST = re.compile(r'(?:[^"\\\n]++|\\.?)*+(?P<end>["\n])?')
_OUTSIDE_STRING = re.compile(r'[]["{},]|[^]["{},]+')
_DEPTH_CHANGE = {"{": 1, "[": 1, "}": -1, "]": -1}
_MAX_KEY_CHARS = 1000

# A mark, the token's text and its line. The mark is the text too, but is empty inside a string.
_Token = tuple[str, str, int]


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
    return _split(_tokens(chunks, line), max_chars)


def split_wrapped(chunks: Iterable[str], path: str, max_chars: int) -> Iterator[RawValue | int]:
    """The values at `path` in each outermost value. For a wrapper that lacks them, the number of its line."""
    tokens = _tokens(chunks, 1)
    keys: list[str | int] = []  # The way to the current value: a key in an object, or an index in an array.
    key_text: str | None = None
    found, first_line = False, 0
    for mark, token, line in tokens:
        if mark in ("{", "[") and keys and ".".join(map(str, keys)) == path:
            found = True
            for value in _split(_until_closed((mark, token, line), tokens), max_chars):
                yield value
                if not value.closed:
                    return
        elif mark in ("{", "["):
            if not keys:
                found, first_line = False, line
            if len(keys) == MAX_DEPTH:
                raise DocumentError("too_large", f"nested more than {MAX_DEPTH} levels deep")
            keys.append("" if mark == "{" else 0)
            key_text = "" if mark == "{" else None
        elif not keys:
            continue
        elif mark in ("}", "]"):
            keys.pop()
            key_text = None
            if not keys and not found:
                yield first_line
        elif mark == ",":
            keys[-1], key_text = (keys[-1] + 1, None) if isinstance(keys[-1], int) else ("", "")
        elif key_text is not None and ":" in mark:
            with suppress(ValueError):
                keys[-1] = str(json.loads(key_text))
            key_text = None
        elif key_text is not None and len(key_text) < _MAX_KEY_CHARS:
            key_text += token if not mark else token.strip()
    if keys:
        yield RawValue(first_line, 0, closed=False)
    elif not first_line:
        yield 1


def _until_closed(opening: _Token, tokens: Iterator[_Token]) -> Iterator[_Token]:
    depth = 0
    for token in chain([opening], tokens):
        yield token
        if not (depth := depth + _DEPTH_CHANGE.get(token[0], 0)):
            return


def _split(tokens: Iterable[_Token], max_chars: int) -> Iterator[RawValue]:
    value, depth, in_array, line = None, 0, False, 1
    for mark, token, line in tokens:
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
    if value and not depth:
        yield value
    if depth or in_array:
        yield RawValue(value.line if value else line, 0, closed=False)


def _tokens(chunks: Iterable[str], line: int) -> Iterator[_Token]:
    in_string = False
    for chunk in chunks:
        position = 0
        while position < len(chunk):
            match = (_STRING_REST if in_string else _OUTSIDE_STRING).match(chunk, position)
            assert match
            yield "" if in_string else match[0], match[0], line
            # A line end closes a string too, so that a stray quote affects only its own line.
            in_string = not match["end"] if in_string else match[0] == '"'
            position = match.end()
        line += chunk.endswith("\n")
