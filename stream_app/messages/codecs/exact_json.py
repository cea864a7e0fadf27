"""JSON that is written back as it was read, which `meta` needs.

orjson reads a 65-bit integer as a float, and every library rounds a long decimal. So reading is the
standard library's, with unusual numbers keeping their digits, and writing is orjson's.
"""

import json
from typing import Any, NoReturn

import orjson

from stream_app.errors import DocumentError

MAX_DEPTH = 64


class _Decimal(float):
    """A number that keeps its digits, because a float would round it or write it differently."""

    digits: str


def loads(source: str) -> Any:
    """Parse JSON, or raise a `DocumentError` that does not quote it."""
    try:
        value = _DECODER.decode(source)
    except json.JSONDecodeError as error:
        line = f" of its line {error.lineno}" if error.lineno > 1 else ""
        cause = f"{error.msg.removesuffix(' at')} at character {error.colno}{line}"
        raise DocumentError("invalid_json", f"not valid JSON: {cause}") from None
    except RecursionError:
        _refuse_depth()
    except DocumentError:
        raise
    except ValueError:
        raise DocumentError("too_large", "a number has too many digits") from None
    _check_depth(value)
    return value


def dumps(value: Any) -> bytes:
    """Compact UTF-8 JSON, for anything that `loads` returns."""
    try:
        return orjson.dumps(value, default=_digits)
    except orjson.JSONEncodeError:
        return _dumps_slowly(value)


def _read_decimal(digits: str) -> float:
    if repr(number := float(digits)) == digits and "e" not in digits:
        return number
    exact = _Decimal(digits)
    exact.digits = digits
    return exact


def _refuse_constant(name: str) -> NoReturn:
    raise DocumentError("invalid_json", f"not valid JSON: {name} is not a JSON value")


def _refuse_depth() -> NoReturn:
    raise DocumentError("too_large", f"nested more than {MAX_DEPTH} levels deep") from None


# It is not strict, because feeds leave tabs and line breaks unescaped, and their meaning is clear.
_DECODER = json.JSONDecoder(parse_float=_read_decimal, parse_constant=_refuse_constant, strict=False)


def _check_depth(value: Any, room: int = MAX_DEPTH) -> None:
    if type(value) is dict or type(value) is list:
        if not room:
            _refuse_depth()
        for item in value.values() if type(value) is dict else value:
            if type(item) is not str:
                _check_depth(item, room - 1)


def _digits(value: Any) -> orjson.Fragment:
    if not isinstance(value, _Decimal):
        raise TypeError
    return orjson.Fragment(value.digits)


def _dumps_slowly(value: Any) -> bytes:
    """Write the values that orjson refuses: huge integers and lone surrogates."""
    if isinstance(value, dict):
        members = (dumps(str(key)) + b":" + dumps(item) for key, item in value.items())
        return b"{" + b",".join(members) + b"}"
    if isinstance(value, list | tuple):
        return b"[" + b",".join(map(dumps, value)) + b"]"
    # The error handler writes a lone surrogate as the escape that it came from.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
