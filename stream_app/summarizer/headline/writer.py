"""The default headline: a few runs of one opening sentence, then keywords in the room that is left."""

from collections.abc import Mapping, Sequence

import numpy as np

from stream_app.summarizer.headline.brief import Brief, Limit
from stream_app.summarizer.headline.cuts import price_cuts
from stream_app.summarizer.headline.filling import CANDIDATES, MOST_TAGS, choose, list_tags, to_pieces
from stream_app.summarizer.headline.finish import balanced, capitalized, last_resort, separators
from stream_app.summarizer.headline.reading import read_opening
from stream_app.summarizer.headline.search import LENGTHS, MOST_RUNS, NODES_PER_COLUMN, find_runs
from stream_app.summarizer.headline.signals import SIGNALS, weigh_signals
from stream_app.summarizer.headline.title import fitting_title
from stream_app.summarizer.headline.totals import TOTALS, add_up
from stream_app.text.cutting import collapse

_LARGEST = 20_000  # characters: more than the sentence that is read can have use for
TUNE = np.array([1.8, 0.7, 0.02])


class PhraseHeadliner:
    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self._weights = np.array([weight for name in SIGNALS for weight in weights[name]], np.float64)

    def write(self, brief: Brief) -> str:
        if title := fitting_title(brief):
            return title
        pieces, tags = self._compose(brief)
        if not pieces:
            return last_resort(brief)
        source, body = brief.text.source, len(pieces) - tags
        parts = [source[pieces[0][2] : pieces[0][3]]]
        for mark, space, start, end in pieces[1:body]:
            parts += chr(mark) if mark else "", " " if space else "", source[start:end]
        headline = balanced(collapse("".join(parts)))
        if tags:
            bar, comma = separators(brief.text)
            headline += bar + comma.join([source[start:end] for _, _, start, end in pieces[body:]])
        # A capital can be longer than its small letter.
        return raised if brief.limit.holds(raised := capitalized(headline, brief.text)) else headline

    def _compose(self, brief: Brief) -> tuple[list[list[int]], int]:
        """The pieces of the source, and how many at their end are tags."""
        text, topics = brief.text, brief.topics
        grammar, table, signals = read_opening(text, topics)
        columns = table.shape[1]
        per_byte, least, room = _measure(brief.limit)
        worths, costs, totals = np.empty(columns), np.empty((4, columns)), np.zeros((TOTALS, columns))
        weigh_signals(
            text.codes,
            signals,
            self._weights,
            table,
            text.title_terms,
            np.zeros(len(text.term_flags), np.int32),
            worths,
            TUNE,
        )
        price_cuts(grammar.order, grammar.prefixes, text.codes, topics.joined, table, costs)
        add_up(text.codes, table, worths, per_byte, least, totals)

        nodes, tags = np.empty((LENGTHS + columns * NODES_PER_COLUMN, 5)), np.empty((CANDIDATES + 1, 4))
        find_runs(table, costs, totals, grammar.order, room, nodes, np.empty(2 * LENGTHS, np.int32))
        unit = max(per_byte, least)
        bar, comma = (unit * len(each) for each in separators(text))
        candidates = tags[: list_tags(table, totals, *topics, unit, comma, tags)]
        spans, pieces = np.empty((2, MOST_RUNS + MOST_TAGS, 2), np.int32), np.empty((columns, 4), np.int32)
        runs, count = choose(table, text.stem_hashes, nodes, candidates, room, bar - comma, spans)
        return pieces[: to_pieces(table, spans[0], runs, count, pieces)].tolist(), count - runs


def _measure(limit: Limit) -> tuple[int, int, int]:
    """One scale for both limits: the size of a byte, the least size of a character, and the room."""
    chars = min(*limit, _LARGEST)
    size = min(limit.max_bytes, 4 * chars)
    return chars, size, chars * size
