"""The default headline: a few runs of one opening sentence, then keywords in the room that is left."""

from collections.abc import Mapping, Sequence

import numpy as np

from stream_app.summarizer.headline.brief import Brief, Limit
from stream_app.summarizer.headline.cuts import price_cuts
from stream_app.summarizer.headline.filling import CANDIDATES, MOST_TAGS, choose, list_tags, to_pieces
from stream_app.summarizer.headline.finish import balanced, capitalized, last_resort, separators, with_tags
from stream_app.summarizer.headline.reading import read_opening
from stream_app.summarizer.headline.search import LENGTHS, MOST_RUNS, NODES_PER_COLUMN, find_runs
from stream_app.summarizer.headline.signals import SIGNALS, weigh_signals
from stream_app.summarizer.headline.title import fitting_title
from stream_app.summarizer.headline.totals import TOTALS, add_up
from stream_app.text.cutting import collapse

_TITLE_WORDS = 100
_LARGEST = 20_000  # characters: more than any sentence that is read


class PhraseHeadliner:
    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self._weights = np.array([weight for name in SIGNALS for weight in weights[name]], np.float64)

    def write(self, brief: Brief) -> str:
        if title := fitting_title(brief):
            return title
        runs, tags = self._compose(brief)
        if not runs:
            return last_resort(brief)
        source = brief.text.source
        parts = [source[runs[0][2] : runs[0][3]]]
        for mark, space, start, end in runs[1:]:
            parts += chr(mark) if mark else "", " " if space else "", source[start:end]
        phrase = balanced(collapse("".join(parts)))
        headline = with_tags(phrase, [source[start:end] for _, _, start, end in tags], brief)
        # A capital can be longer than its small letter.
        return raised if brief.limit.holds(raised := capitalized(headline, brief.text)) else headline

    def _compose(self, brief: Brief) -> tuple[list[list[int]], list[list[int]]]:
        """The pieces of the source that make the phrase, and those that are tags."""
        text, topics = brief.text, brief.topics
        grammar, table, signals = read_opening(text, topics)
        columns = table.shape[1]
        per_byte, least, room = _measure(brief.limit)

        worths, costs, totals = np.zeros(columns), np.empty((4, columns)), np.zeros((TOTALS, columns))
        weigh_signals(text.codes, signals, self._weights, table, text.title_terms[:_TITLE_WORDS], worths)
        price_cuts(grammar.order, grammar.prefixes, text.codes, topics.joined, table, costs)
        add_up(text.codes, table, worths, per_byte, least, totals)
        nodes = np.empty((LENGTHS + columns * NODES_PER_COLUMN, 5))
        find_runs(table, costs, totals, grammar.order, room, nodes)

        letter, (bar, comma) = max(per_byte, least), separators(text)
        tags, spans = np.empty((CANDIDATES + 1, 4)), np.empty((2, MOST_RUNS + MOST_TAGS, 2), np.int32)
        tags = tags[: list_tags(table, totals, *topics, letter, letter * len(comma), tags)]
        runs, count = choose(
            table, text.stem_hashes, nodes, tags, room, letter * (len(bar) - len(comma)), spans
        )
        buffer = np.empty((columns, 4), np.int32)
        pieces = buffer[: to_pieces(table, spans[0], runs, count, buffer)].tolist()
        return pieces[: len(pieces) - count + runs], pieces[len(pieces) - count + runs :]


def _measure(limit: Limit) -> tuple[int, int, int]:
    """One scale for both limits: the size of a byte, the least size of a character, and the room."""
    chars = min(*limit, _LARGEST)
    size = min(limit.max_bytes, 4 * chars)
    return chars, size, chars * size
