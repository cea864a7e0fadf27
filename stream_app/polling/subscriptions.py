"""The feeds to poll: addresses, OPML files and plain lists."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from yarl import URL

from stream_app.errors import DocumentError, UserError
from stream_app.sources.markup_encoding import decode_file
from stream_app.sources.opening import check_encoding
from stream_app.text.html.tree import parse_html

MAX_LIST_BYTES = 5_000_000

_INTERVAL = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([smhd]?)", re.ASCII)
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_FEED_SCHEME = re.compile(r"^feed:(?=https?:)|^(feed)(?=://)", re.IGNORECASE)


class Subscription(NamedTuple):
    url: URL
    interval: float | None = None  # seconds

    @property
    def name(self) -> str:
        """The address without its login, as logs, metrics and the state file have it."""
        return str(self.url.with_user(None))


def read_subscriptions(
    arguments: Iterable[str], encoding: str | None
) -> tuple[list[Subscription], list[str]]:
    """Each feed once, and a message for each item of a file that is no feed."""
    check_encoding(encoding)
    feeds, problems = [], []
    for argument in arguments:
        if "://" in argument:
            feeds.append(Subscription(web_address(argument)))
            continue
        for place, address, interval in _items(Path(argument), encoding):
            try:
                feeds.append(
                    Subscription(web_address(address), parse_interval(interval) if interval else None)
                )
            except UserError as error:
                problems.append(f"{place}: {error}")
    if not feeds:
        raise UserError(
            problems[0] if problems else "name a feed's address, or an OPML file that lists feeds"
        )
    return list({feed.name: feed for feed in feeds}.values()), problems


def web_address(text: str) -> URL:
    try:
        url = URL(_FEED_SCHEME.sub(lambda scheme: "http" if scheme[1] else "", text.strip()))
        if url.scheme in ("http", "https") and url.host and url.port:
            return url.with_fragment(None)
    except ValueError:
        pass
    raise UserError(f"{re.sub('//.*@', '//', text[:300])!r} is not an http or https address")


def parse_interval(text: str) -> float:
    if (found := _INTERVAL.fullmatch(text.strip().lower())) and float(found[1]):
        return float(found[1]) * _UNIT_SECONDS[found[2]]
    raise UserError(f"{text[:40]!r} is not an interval such as 90s, 15m, 2h or 1d")


def _items(path: Path, encoding: str | None) -> Iterator[tuple[str, str, str | None]]:
    """The place, address and interval of each."""
    text = _read(path, encoding)
    if text.lstrip().startswith("<"):
        # The HTML parser forgives a bare "&", which readers do export, and expands no entities.
        outlines = parse_html(text).select("outline[xmlurl]")
        if not outlines:
            raise UserError(f"{path} is not OPML that lists feeds; for a feed in a file, use `send`")
        for number, outline in enumerate(outlines, 1):
            yield f"{path}, feed {number}", outline.attr("xmlurl") or "", outline.attr("interval")
        return
    for number, line in enumerate(text.splitlines(), 1):
        if (words := line.split(maxsplit=1)) and not words[0].startswith("#"):
            yield f"{path}, line {number}", words[0], words[1] if len(words) > 1 else None


def _read(path: Path, encoding: str | None) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_LIST_BYTES + 1)
        if len(data) > MAX_LIST_BYTES:
            raise UserError(f"{path}: a list of feeds is limited to {MAX_LIST_BYTES:,} bytes")
        return decode_file(data, encoding)
    except DocumentError as error:
        raise UserError(f"{path}: {error}") from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}; an address starts with http:// or https://") from None
