"""Text for people to read, in a terminal or in a brief."""

import re

# An embedding, override or isolate that is left open would reorder whatever is printed after it.
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
_BREAK = re.compile("[\t-\r\x85\u2028\u2029]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def harmless(value: object) -> str:
    """One line that cannot move the cursor, restyle the terminal or reverse the text around it."""
    return _CONTROL.sub("\ufffd", _BREAK.sub(" ", _DIRECTION.sub("", str(value))))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
