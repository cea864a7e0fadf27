"""Picks out the summaries that `--watch` asks for. It is light to import, as it needs no kernel."""

from collections.abc import Iterable, Mapping
from typing import Any


def is_watched(message: Mapping[str, Any], names: Iterable[str]) -> bool:
    """Whether a summary hit an entry or a list that has one of these names, in any letter case."""
    wanted = {name.strip().casefold() for name in names}
    tags = [message.get("watchlist"), message.get("lists")]
    return any(str(name).casefold() in wanted for each in tags if isinstance(each, list) for name in each)
