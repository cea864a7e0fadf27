"""Finds the sentence that says what happened, which a news summary must open with."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.selection.duplicates import EXCLUDED
from stream_app.text.analysis import FUNCTION_WORD, HEADING, LIST_ITEM, QUOTED, TextArrays
from stream_app.text.words.stemming import merge_terms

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
    stems = merge_terms(text.stem_hashes, text.term_flags)
    seen_in, asides = np.zeros(len(stems), np.int32), np.empty(len(text.sentence_flags), np.int32)
    for terms in (text.title_terms, text.terms[text.first_words[lead] : text.first_words[lead + 1]]):
        for term in terms:
            if stems[term] >= 0:
                seen_in[stems[term]] = -1
    for sentence in range(len(asides)):
        shared = 0
        for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
            stem = stems[text.terms[word]]
            if stem >= 0 and seen_in[stem] and seen_in[stem] != sentence + 1:
                seen_in[stem], shared = sentence + 1, shared + 1
        asides[sentence] = shared < _SHARED_WORDS or text.sentence_flags[sentence] & QUOTED != 0
    return asides


@kernel_helper
def find_lead(text: TextArrays, stems: Ints, groups: Ints, ties: Ints) -> int:
    """The first sentence that can be chosen, unless one soon after it has far more of the title."""
    seen_in, title = np.zeros(len(stems), np.int32), text.title_terms
    if not len(title) and text.sentence_flags[0] & HEADING:
        title = text.terms[: text.first_words[1]]
    for term in title:
        if not text.term_flags[term] & FUNCTION_WORD:
            seen_in[stems[term]] = -1
    lead, lead_overlap, tried = -1, 0, 0
    for sentence in range(len(groups)):
        flags = text.sentence_flags[sentence]
        if groups[sentence] == EXCLUDED or ties[sentence] >= 0 or flags & LIST_ITEM:
            continue
        overlap = 0
        for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
            stem = stems[text.terms[word]]
            if seen_in[stem] and seen_in[stem] != sentence + 1 and not flags & QUOTED:
                seen_in[stem], overlap = sentence + 1, overlap + 1
        if lead < 0 or overlap > 2 * lead_overlap + 1:
            lead, lead_overlap = sentence, overlap
        tried += 1
        if tried == _WITHIN:
            break
    return lead
