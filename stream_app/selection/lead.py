"""Finds the sentence that says what happened, which a news summary must open with."""

import numpy as np

from stream_app.jit.compiler import Ints, at, kernel_helper
from stream_app.selection.duplicates import EXCLUDED
from stream_app.text.analysis import FUNCTION_WORD, HEADING, LIST_ITEM, QUOTED, TextArrays

# The most words in a text that is taken for news, by the content words of its title. A title of one or two is
# a label, as in an encyclopedia, and a long one is a headline.
_LONGEST_NEWS = (1200, 350, 350, 800, 1200, 3000)
_WITHIN = 4  # sentences
_SHARED_WORDS = 2


@kernel_helper
def is_news(text: TextArrays) -> bool:
    """Whether a text is likely to tell what matters first."""
    content = 0
    for term in text.title_terms:
        content += not text.term_flags[term] & FUNCTION_WORD
    return len(text.terms) <= _LONGEST_NEWS[min(content, len(_LONGEST_NEWS) - 1)]


@kernel_helper
def find_asides(text: TextArrays, lead: int) -> Ints:
    """1 for each quotation, and each sentence that has too few words of the lead and the title.

    Straight after other sentences than its own neighbours, such a sentence seems to be about those.
    """
    seen_in, asides = np.zeros(len(text.stems), np.int32), np.empty(len(text.sentence_flags), np.int32)
    _want_content(text, text.title_terms, seen_in)
    _want_content(text, text.terms[text.first_words[lead] : text.first_words[lead + 1]], seen_in)
    for sentence in range(len(asides)):
        shared = _count_wanted(text, sentence, seen_in, FUNCTION_WORD)
        asides[sentence] = shared < _SHARED_WORDS or text.sentence_flags[sentence] & QUOTED != 0
    return asides


@kernel_helper
def find_lead(text: TextArrays, groups: Ints, ties: Ints) -> int:
    """The first sentence that can be chosen, unless one soon after it has far more of the title."""
    seen_in, title = np.zeros(len(text.stems), np.int32), text.title_terms
    if not len(title) and text.sentence_flags[0] & HEADING:
        title = text.terms[: text.first_words[1]]
    _want_content(text, title, seen_in)
    lead, lead_overlap, tried = -1, 0, 0
    for sentence in range(len(groups)):
        flags = text.sentence_flags[sentence]
        if groups[sentence] == EXCLUDED or ties[sentence] >= 0 or flags & LIST_ITEM:
            continue
        overlap = 0 if flags & QUOTED else _count_wanted(text, sentence, seen_in, 0)
        if lead < 0 or overlap > 2 * lead_overlap + 1:
            lead, lead_overlap = sentence, overlap
        tried += 1
        if tried == _WITHIN:
            break
    return lead


@kernel_helper
def _want_content(text: TextArrays, terms: Ints, seen_in: Ints) -> None:
    """`seen_in` is 0 for a stem that is not wanted, and otherwise the last sentence that had it, plus one."""
    for term in terms:
        if not text.term_flags[term] & FUNCTION_WORD:
            seen_in[text.stems[term]] = -1


@kernel_helper
def _count_wanted(text: TextArrays, sentence: int, seen_in: Ints, ignored_flags: int) -> int:
    """How many of the wanted stems the sentence has."""
    count = 0
    for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
        term = at(text.terms, word)
        stem = at(text.stems, term)
        if seen_in[stem] and seen_in[stem] != sentence + 1 and not text.term_flags[term] & ignored_flags:
            seen_in[stem], count = sentence + 1, count + 1
    return count
