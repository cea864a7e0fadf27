"""Finds the function words of a document's other languages, which its own language's lists do not know."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from stream_app.summarizer.topics import COUNT, LOWER, UPPER, Topics
from stream_app.text.analysis import ALL_CAPITALS, FUNCTION_WORD, UNSPACED_WORD, Text
from stream_app.text.analyzer import analyze
from stream_app.text.lexicon import common_words

_REACH = 10  # words on each side, to tell the language of a passage
_FEWEST_WITNESSES = 3  # "war" alone does not make an English passage German
_MOST_CHECKED = 100
_WITH_HAN = ("Hani", "Jpan", "Kore")


def has_foreign_function_word(text: Text, topics: Topics, terms: Iterable[int]) -> bool:
    listed, hashes = common_words(), text.term_hashes
    return any(_is_foreign(text, topics, term) for term in terms if hashes.item(term) in listed)


def with_foreign_function_words(text: Text, topics: Topics) -> Text:
    """The same text, with the commonest of them flagged as its own function words are."""
    listed, flags = common_words(), text.term_flags.copy()
    by_count = np.argsort(-topics.tally[COUNT], kind="stable")
    suspects = [
        term for term in by_count[topics.weights[by_count] > 0] if text.term_hashes.item(term) in listed
    ]
    for term in suspects[:_MOST_CHECKED]:
        flags[term] |= FUNCTION_WORD * _is_foreign(text, topics, term)
    return replace(text, term_flags=flags)


def _is_foreign(text: Text, topics: Topics, term: int) -> bool:
    """A term that some language lists is judged by its middle use, which stands for most of them."""
    uses = np.flatnonzero(text.terms == term)
    word, key = uses.item(len(uses) // 2), text.term_hashes.item(term)
    is_name = topics.tally[UPPER, term] > topics.tally[LOWER, term] or text.word_flags[word] & ALL_CAPITALS
    if is_name or not topics.weights[term]:
        return False
    may_be_han = text.script in _WITH_HAN and text.word_flags[word] & UNSPACED_WORD
    if text.script not in common_words()[key] and not may_be_han:
        return True
    first, last = max(0, word - _REACH), min(len(text.terms) - 1, word + _REACH)
    passage = analyze(text.source[text.word_starts[first] : text.word_ends[last]])
    near = text.terms[first : last + 1]
    unlisted = text.term_hashes[near[text.term_flags[near] & FUNCTION_WORD == 0]]
    witnesses = set(passage.term_hashes[passage.term_flags & FUNCTION_WORD > 0].tolist()) & set(
        unlisted.tolist()
    )
    return key in witnesses and len(witnesses) >= _FEWEST_WITNESSES
