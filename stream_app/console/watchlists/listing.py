"""A page of the watchlists' entries, with their hits over time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from stream_app.console.live.hits import HitHistory
from stream_app.console.time_bins import TimeBins
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term
from stream_app.messages.entries import entry_fields

PAGE = 50


class Selection(NamedTuple):
    list: str
    text: str
    most_hit_first: bool
    start: int


def list_entries(
    entries: Sequence[Entry | Term], selection: Selection, history: HitHistory, bins: TimeBins
) -> dict[str, Any]:
    documents = [each for each in history.after(bins.start) if selection.list in ("", *each.lists)]
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    for document in documents:
        for name in document.names:
            for list_name in document.lists:
                times[name, list_name].append(document.time)
    text = selection.text.strip().casefold()
    found = [each for each in entries if selection.list in ("", each.list) and _has_text(each, text)]
    if selection.most_hit_first:
        found.sort(key=lambda each: -len(times.get((each.name, each.list), ())))
    start = min(selection.start, max(0, len(found) - 1) // PAGE * PAGE)
    return {
        "lists": dict(Counter(each.list for each in entries)),
        "matched": len(found),
        "start": start,
        "page_size": PAGE,
        "entries": [
            {"entry": entry_fields(each, DEFAULT_LIST), "hits": bins.tally(times[each.name, each.list])}
            for each in found[start : start + PAGE]
        ],
        "hits": bins.tally(each.time for each in documents),
        "since": 1000 * bins.start,
        "step": bins.step,
    }


def _has_text(entry: Entry | Term, text: str) -> bool:
    aliases = entry.aliases if isinstance(entry, Entry) else ()
    return not text or any(text in name.casefold() for name in (entry.name, *aliases))
