"""The default headline: a few runs of one opening sentence, then keywords in the room that is left."""

from collections.abc import Mapping, Sequence

import numpy as np

from stream_app.headlines.headliner import HeadlineInput
from stream_app.headlines.phrases.cuts import price_cuts
from stream_app.headlines.phrases.filling import CANDIDATES, MOST_TAGS, choose, list_tags, to_pieces
from stream_app.headlines.phrases.finish import balanced, capitalized, last_resort, separators, with_tags
from stream_app.headlines.phrases.reading import read_opening
from stream_app.headlines.phrases.search import LENGTHS, MOST_RUNS, NODES_PER_COLUMN, find_runs
from stream_app.headlines.phrases.signals import SIGNALS, weigh_signals
from stream_app.headlines.phrases.totals import TOTALS, add_up
from stream_app.headlines.title import fitting_title
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel
from stream_app.limits import HeadlineLimit
from stream_app.text.truncation import collapse

_TITLE_WORDS = 100
_LARGEST = 20_000  # characters: more than any sentence that is read


class PhraseHeadliner:
    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self._weights = np.array([weight for name in SIGNALS for weight in weights[name]], np.float64)

    def write(self, brief: HeadlineInput) -> str:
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

    def _compose(self, brief: HeadlineInput) -> tuple[list[list[int]], list[list[int]]]:
        """The pieces of the source that make the phrase, and those that are tags."""
        text, term_weights = brief.text, brief.term_weights
        grammar, table, signals = read_opening(text, term_weights)
        per_byte, least, room = _measure(brief.limit)
        bar, comma = separators(text)
        buffer = np.empty((table.shape[1], 4), np.int32)
        size, tags = _find_pieces(
            text.codes, text.stem_hashes, text.term_flags, text.title_terms[:_TITLE_WORDS], *term_weights,
            table, signals, self._weights, grammar.order, grammar.prefixes, per_byte, least, room, len(bar),
            len(comma), buffer,
        )  # fmt: skip
        pieces = buffer[:size].tolist()
        return pieces[: size - tags], pieces[size - tags :]


@kernel
def _find_pieces(
    codes: Ints, stems: Hashes, term_flags: Ints, title: Ints, topic_weights: Floats, stats: Ints,
    joined: Ints, table: Ints, signals: Ints, weights: Floats, order: int, prefixes: Ints, per_byte: int,
    least: int, room: int, bar: int, comma: int, pieces: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Fills `pieces` in one call from Python. Returns their number, and how many of the last are tags."""
    columns, letter = table.shape[1], max(per_byte, least)
    worths, costs, totals = np.zeros(columns), np.zeros((4, columns)), np.zeros((TOTALS, columns))
    weigh_signals(codes, signals, weights, table, title, worths)
    price_cuts(order, prefixes, codes, joined, table, costs)
    add_up(codes, table, worths, per_byte, least, totals)
    nodes = np.empty((LENGTHS + columns * NODES_PER_COLUMN, 5))
    find_runs(table, costs, totals, order, room, nodes)
    tags, spans = np.empty((CANDIDATES + 1, 4)), np.empty((2, MOST_RUNS + MOST_TAGS, 2), np.int32)
    listed = list_tags(table, totals, term_flags, topic_weights, stats, joined, letter, letter * comma, tags)
    runs, count = choose(table, stems, nodes, tags[:listed], room, letter * (bar - comma), spans)
    return to_pieces(table, spans[0], runs, count, pieces), count - runs


def _measure(limit: HeadlineLimit) -> tuple[int, int, int]:
    """One scale for both limits: the size of a byte, the least size of a character, and the room."""
    chars = min(*limit, _LARGEST)
    size = min(limit.max_bytes, 4 * chars)
    return chars, size, chars * size
