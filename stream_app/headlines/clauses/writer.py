"""The default headline: the opening sentence, whole, pruned to a clause, or cut short with a mark."""

from dataclasses import dataclass

import numpy as np
import regex

from stream_app.headlines.clauses.choices import find_choices
from stream_app.headlines.clauses.clause import read_clause
from stream_app.headlines.clauses.grammar import subjectless_chance
from stream_app.headlines.clauses.marked_cut import ELLIPSIS, find_cut, rate_endings
from stream_app.headlines.clauses.opening import find_opening
from stream_app.headlines.clauses.search import Weights, prune
from stream_app.headlines.clauses.signals import read_signals
from stream_app.headlines.clauses.spelling import Room
from stream_app.headlines.clauses.table import Words
from stream_app.headlines.finish import balanced, capitalized, last_resort, with_keywords
from stream_app.headlines.headliner import HeadlineInput
from stream_app.headlines.title import fitting_title
from stream_app.text.truncation import collapse

_FOR_SPACE = 0.6
# What a whole sentence keeps after its last running word.
_ENDING = regex.compile(r"[^\p{L}\p{N}\n.。]{0,3}?(?:\([^()\n]{1,80}\)|[?？؟]\p{Quotation_Mark}?)")


@dataclass(frozen=True, eq=False)
class ClauseHeadliner:
    weights: Weights
    fills: bool = False  # whether spare room takes keywords, for a document that does not say

    def write(self, brief: HeadlineInput) -> str:
        if title := fitting_title(brief):
            return title
        words = find_opening(brief.text, brief.term_weights)
        if words is None or not (headline := self._shorten(brief, words)):
            return last_resort(brief)
        # A capital can be longer than its small letter.
        if brief.limit.holds(raised := capitalized(headline, brief.text)):
            headline = raised
        return (
            with_keywords(headline, brief) if (self.fills if brief.fill is None else brief.fill) else headline
        )

    def _shorten(self, brief: HeadlineInput, words: Words) -> str:
        text = brief.text
        source, start, end = text.source, words["start"].item(0), words["end"].item(-1)
        ending = _ENDING.match(source, end)
        if brief.limit.holds(whole := collapse(source[start : ending.end() if ending else end])):
            return balanced(whole)
        room = Room(text.codes, brief.limit.max_chars, brief.limit.max_bytes)
        if (arcs := read_clause(text, words)) is not None:
            signals = read_signals(text, brief.term_weights, words)
            limit = find_choices(words, arcs, room, subjectless_chance(text.language))
            pieces = np.empty((2 * len(words), 4), np.int32)
            if found := prune(words, arcs, signals, self.weights, room, limit, pieces):
                rows = pieces[:found].tolist()
                parts = (chr(mark) * (mark > 0) + " " * spaced + source[a:b] for mark, spaced, a, b in rows)
                return balanced(collapse("".join(parts)))
            rate_endings(words, arcs)
        # With no parse, a space is the only sign of where a Thai or Khmer phrase ends.
        end = find_cut(words, room, _FOR_SPACE if arcs is None else 0.0)
        return balanced(collapse(source[start:end])) + ELLIPSIS if end else ""
