"""Reads a watchlist of one name a line."""

import zlib
from pathlib import Path

from stream_app.errors import UserError
from stream_app.messages.control import MAX_CONTROL_BYTES
from stream_app.sources.opening import as_text, check_encoding, open_bytes, undecodable


def read_terms(path: Path, encoding: str | None) -> list[str]:
    check_encoding(encoding)
    try:
        with open_bytes(path) as stream:
            text = as_text(stream, encoding).read(MAX_CONTROL_BYTES + 1)
        text.encode()
    except UnicodeError:
        raise UserError(f"{path}: {undecodable(encoding)}") from None
    except (EOFError, zlib.error):
        raise UserError(f"{path}: the gzip data is damaged") from None
    if len(text) > MAX_CONTROL_BYTES:
        raise UserError(f"{path}: a watchlist is limited to {MAX_CONTROL_BYTES:,} bytes")
    lines = enumerate(text.removeprefix("\ufeff").split("\n"), 1)
    terms = [term for number, line in lines if (term := _term(line.strip(), f"{path}:{number}"))]
    if not terms:
        raise UserError(f"{path} holds no names; `watchlist clear` removes the watchlist")
    return list(dict.fromkeys(terms))


def _term(line: str, place: str) -> str:
    if any(char < " " for char in line):
        raise UserError(f"{place}: a tab or control character; give one name a line, in one column")
    # A spreadsheet quotes a name that holds a comma or a quote.
    if len(line) > 1 and line[0] == line[-1] == '"':
        return line[1:-1].replace('""', '"').strip()
    return line
