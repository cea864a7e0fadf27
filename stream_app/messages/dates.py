"""Reads and writes dates. Nothing here asks what time it is."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 100
# A shorter run of digits is a date such as 20240131, or a bare year.
_NUMBER = re.compile(r"-?\d{9,}(\.\d+)?")
# As seconds this is in the year 5138, and as milliseconds in 1973.
_FIRST_MILLISECONDS = 1e11
_FIRST_SECONDS = 1e8


def read_date(value: object) -> float | None:
    """Seconds since 1970, from ISO 8601, RFC 2822, or epoch seconds or milliseconds. No zone means UTC."""
    try:
        if isinstance(value, str) and len(text := value.strip()) <= _LONGEST:
            if not _NUMBER.fullmatch(text):
                return _seconds(_parse(text))
            value = float(text)
        # Small numbers are placeholders, years or dates without hyphens, rather than times before 1973.
        if isinstance(value, int | float) and abs(value) >= _FIRST_SECONDS:
            seconds = value / 1000 if abs(value) >= _FIRST_MILLISECONDS else value
            return _seconds(_EPOCH + timedelta(seconds=seconds))
    except (ValueError, OverflowError):
        pass
    return None


def write_date(seconds: float) -> str:
    """ISO 8601 in UTC, with milliseconds only if there are any."""
    moment = _EPOCH + timedelta(seconds=seconds)
    precision = "milliseconds" if moment.microsecond >= 1000 else "seconds"
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return parsedate_to_datetime(text)


def _seconds(moment: datetime) -> float:
    in_utc = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    seconds = (in_utc - _EPOCH).total_seconds()
    # Rounding to a float can carry the last moment of the year 9999 over the end of the calendar.
    write_date(seconds)
    return seconds
