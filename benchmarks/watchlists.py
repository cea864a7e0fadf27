"""What a large watchlist adds to a document's time, and what it takes to index."""

import json
import random
import time
import tracemalloc
from statistics import mean

from benchmarks.timing import in_turns, print_table, ratio, spread, whole_message
from stream_app.focus.entries import Entry
from stream_app.focus.watchlist import Watchlist
from stream_app.text.analyzer import analyze

ENTRIES, LISTS, SINGLE_WORDS = 100_000, 20, 100


def watchlists(sets):
    rows = []
    for name, messages in sets.items():
        messages = messages[:300]
        entries = _entries([analyze(json.loads(message)["text"]) for message in messages])
        Watchlist(entries[:1])  # The rules are loaded once for all watchlists.
        began = time.process_time()
        watchlist = Watchlist(entries)
        seconds = time.process_time() - began
        watched = _forgetting(watchlist, messages[0])
        times = in_turns({"without": (whole_message(), messages), "with": (watched, messages)})
        hit = mean(len(json.loads(watched(message))["watchlist"]) for message in messages)
        added = [1e6 * (more - less) for less, more in zip(*times.values(), strict=True)]
        rows.append(
            [name, f"{hit:.1f}", spread(added, 0), ratio(times["with"], times["without"]), f"{seconds:.1f}"]
        )
    head = [
        "Set",
        "Entries hit in an article",
        "CPU microseconds added",
        "Time multiplied by",
        "Seconds to index",
    ]
    print_table(f"A watchlist of {ENTRIES:,} entries", head, rows)
    tracemalloc.start()
    watchlist = Watchlist(entries)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"\nThe index of {len(watchlist.entries):,} keeps {kept / 1e6:.0f} MB, and needs {peak / 1e6:.0f} MB."
    )


def _forgetting(watchlist, first):
    """A scan remembers words. Each pass begins afresh, or it would have met every word before."""
    job = whole_message(watchlist=watchlist)

    def run(message):
        for index in watchlist.indexes if message is first else ():
            index.dead_ends.fill(0)
        return job(message)

    return run


def _entries(texts):
    """Pairs of the articles' own names, so that most names in an article begin a match, and some single ones.

    One entry in ten has an alias that no article has, and one in a hundred has `exclude` and `with`.
    """
    spans = ((text.source, zip(text.word_starts, text.word_ends, strict=True)) for text in texts)
    words = {source[start:end] for source, places in spans for start, end in places}
    common = sorted(word for word in words if word.isalpha() and len(word) > 1 and not word.istitle())
    names = sorted(word for word in words if word.isalpha() and word.istitle() and word.lower() not in words)
    # Without capitals, the longer words stand in for names.
    names = names if len(names) > len(common) / 10 else sorted(common, key=len)[-len(common) // 3 :]
    chance, entries = random.Random(0), []
    for number in range(ENTRIES):
        name = " ".join(chance.choices(names, k=1 if number < SINGLE_WORDS else 2))
        aliases = [f"{name[:4]}q{number}"] if number % 10 == 0 else []
        others = chance.sample(common, 3) if number % 100 == 0 else []
        exclude = [f"{name} {word}" for word in others[:1]]
        entries.append(Entry(name, aliases, exclude, others[1:], list=f"list-{number % LISTS}"))
    return entries
