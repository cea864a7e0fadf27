"""Finds the function words of a document's other languages, which its own language's lists do not know."""

from dataclasses import replace

import numpy as np

from stream_app.features.topic.term_weights import COUNT, TermWeights, is_name
from stream_app.text.analysis import (
    COMMON_ELSEWHERE,
    FUNCTION_WORD,
    MAYBE_FOREIGN,
    OTHER_SCRIPT,
    AnalyzedText,
)
from stream_app.text.analyzer import analyze

_WINDOW = 10  # words on each side, to tell the language of a passage
_FEWEST_CLUES = 3  # "war" alone does not make an English passage German
_MOST_CHECKED = 100


def with_foreign_function_words(text: AnalyzedText, term_weights: TermWeights) -> AnalyzedText:
    """The same text, with its commonest foreign function words flagged as FUNCTION_WORD too."""
    flags = text.term_flags.copy()
    suspects = np.flatnonzero((flags & MAYBE_FOREIGN > 0) & (term_weights.weights > 0))
    for term in suspects[np.argsort(-term_weights.stats[COUNT, suspects], kind="stable")[:_MOST_CHECKED]]:
        flags[term] |= FUNCTION_WORD * is_foreign_function_word(text, term_weights, term)
    return replace(text, term_flags=flags)


def is_foreign_function_word(text: AnalyzedText, term_weights: TermWeights, term: int) -> bool:
    """To save time, only the passage around the term's middle occurrence is examined."""
    if is_name(term_weights.stats, term):
        return False
    uses = (text.terms == term).nonzero()[0]
    word = uses.item(len(uses) // 2)
    if text.term_flags[term] & OTHER_SCRIPT:
        return bool(np.any(_passage(text, word, word).term_flags[:1] & (FUNCTION_WORD | COMMON_ELSEWHERE)))
    first, last = max(0, word - _WINDOW), min(len(text.terms) - 1, word + _WINDOW)
    near = text.terms[first : last + 1]
    clues = set(text.term_hashes[near[text.term_flags[near] & COMMON_ELSEWHERE > 0]].tolist())
    if len(clues) < _FEWEST_CLUES:
        return False
    passage = _passage(text, first, last)
    clues &= set(passage.term_hashes[passage.term_flags & FUNCTION_WORD > 0].tolist())
    return text.term_hashes.item(term) in clues and len(clues) >= _FEWEST_CLUES


def _passage(text: AnalyzedText, first_word: int, last_word: int) -> AnalyzedText:
    return analyze(text.source[text.word_starts[first_word] : text.word_ends[last_word]])
