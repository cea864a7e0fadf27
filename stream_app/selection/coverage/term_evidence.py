"""What a document says about each of its terms. docs/models.md describes the rows.

Nothing here looks at which word it is, so what is learnt in one language carries over to others.
"""

import math

import numpy as np

from stream_app.features.bags import Bags, Edges
from stream_app.jit.compiler import Ints, at, kernel, kernel_helper
from stream_app.selection.coverage.evidence import NOT_PROSE, Inputs, capped_log
from stream_app.text.analysis import CAPITALIZED, FUNCTION_WORD, HAS_DIGIT, IN_BRACKETS, IN_QUOTES, TextArrays

# Stored networks depend on this order.
FREQUENCY = 0
SPREAD = 1
STEM_FREQUENCY = 2
EARLINESS = 3
BEFORE_VARIETY = 4
AFTER_VARIETY = 5
FIRST_WORD = 6
FIRST_SENTENCE = 7
FIRST_SHARE = 8
IN_LEAD = 9
IN_TITLE = 10
STEM_IN_TITLE = 11
LENGTH = 12
IS_FUNCTION = 13
DIGIT = 14
CAPITALS = 15
QUOTED = 16
BRACKETED = 17
OPENS_SENTENCE = 18
IN_HEADING = 19
TITLE_CONTEXT = 20
LEAD_CONTEXT = 21
TOPIC_CONTEXT = 22
DOCUMENT_LENGTH = 23
DOCUMENT_VARIETY = 24
DOCUMENT_QUOTES = 25
DOCUMENT_LEAD = 26
DOCUMENT_HAS_TITLE = 27
TERM_INPUTS = 28

_MEANS = (BEFORE_VARIETY, AFTER_VARIETY, CAPITALS, QUOTED, BRACKETED, OPENS_SENTENCE, IN_HEADING)
_COUNT, _TITLE, _LEAD = range(3)


@kernel_helper
def _context(text: TextArrays, sentence: int, stems: Ints) -> tuple[float, float, float]:
    """How much of a sentence's content is in the title, is in the lead, and recurs."""
    title = lead = topic = 0.0
    size = 2.0
    for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
        term = at(text.terms, word)
        stem = at(text.stems, term)
        content = text.term_flags[term] & FUNCTION_WORD == 0
        size += content
        title += content * stems[_TITLE, stem]
        lead += content * stems[_LEAD, stem]
        topic += content * capped_log(stems[_COUNT, stem])
    return title / size, lead / size, topic / size


@kernel
def term_evidence(text: TextArrays, bags: Bags, edges: Edges) -> Inputs:
    words, sentences = len(text.terms), len(text.sentence_flags)
    out = np.zeros((TERM_INPUTS, len(bags.frequency)), np.float32)
    stem_of, stems = text.stems, np.zeros((3, len(text.stems)), np.int32)
    lead = 0
    while lead < sentences - 1 and text.sentence_flags[lead] & NOT_PROSE:
        lead += 1
    for term in range(out.shape[1]):
        stems[_COUNT, stem_of[term]] += bags.frequency[term]
    for term in text.title_terms:
        stems[_TITLE, stem_of[term]] = 1
        if term < out.shape[1]:
            out[IN_TITLE, term] = 1
    for word in range(text.first_words[lead], text.first_words[lead + 1]):
        stems[_LEAD, stem_of[text.terms[word]]] = out[IN_LEAD, text.terms[word]] = 1
    for edge in range(len(edges.sources)):
        out[BEFORE_VARIETY, edges.targets[edge]] += 1
        out[AFTER_VARIETY, edges.sources[edge]] += 1

    seen = prose = quoted = 0
    like_lead = all_topic = 0.0
    for sentence in range(sentences):
        title, lead_share, topic = _context(text, sentence, stems)
        lead_share *= sentence != lead
        like_lead += lead_share
        first, is_prose = text.first_words[sentence], text.sentence_flags[sentence] & NOT_PROSE == 0
        for word in range(first, text.first_words[sentence + 1]):
            term, flags = at(text.terms, word), text.word_flags[word]
            if term == seen:
                seen += 1
                out[FIRST_WORD, term] = capped_log(10 + word)
                out[FIRST_SENTENCE, term] = capped_log(1 + prose)
                out[FIRST_SHARE, term] = word / words
                out[DIGIT, term] = flags & HAS_DIGIT != 0
            out[EARLINESS, term] += 1 / (2 + prose)
            out[CAPITALS, term] += flags & CAPITALIZED != 0 and word > first
            if flags & (IN_QUOTES | IN_BRACKETS) or not is_prose:
                out[QUOTED, term] += flags & IN_QUOTES != 0
                out[BRACKETED, term] += flags & IN_BRACKETS != 0
                out[IN_HEADING, term] += not is_prose
                quoted += flags & IN_QUOTES != 0
            out[OPENS_SENTENCE, term] += 4 / (4 + word - first)
            out[TITLE_CONTEXT, term] = max(out[TITLE_CONTEXT, term], title)
            out[LEAD_CONTEXT, term] = max(out[LEAD_CONTEXT, term], lead_share)
            out[TOPIC_CONTEXT, term] += topic
            all_topic += topic
        prose += is_prose

    variety = math.log(1 + out.shape[1]) / math.log(2 + words)
    for term in range(out.shape[1]):
        out[FREQUENCY, term] = capped_log(bags.frequency[term])
        out[SPREAD, term] = capped_log(bags.spread[term])
        out[STEM_FREQUENCY, term] = capped_log(stems[_COUNT, stem_of[term]])
        out[STEM_IN_TITLE, term] = stems[_TITLE, stem_of[term]]
        out[EARLINESS, term] = math.log(np.float64(out[EARLINESS, term]))
        out[LENGTH, term] = capped_log(min(20, text.term_spans[term, 1] - text.term_spans[term, 0]))
        out[IS_FUNCTION, term] = text.term_flags[term] & FUNCTION_WORD != 0
        each = 1 / bags.frequency[term]
        for row in _MEANS:
            out[row, term] *= each
        out[TOPIC_CONTEXT, term] *= each * words / (1 + all_topic)
        out[DOCUMENT_LENGTH, term] = capped_log(max(words, 100))
        out[DOCUMENT_VARIETY, term] = 10 * min(variety, 0.95)
        out[DOCUMENT_QUOTES, term] = math.sqrt(quoted / words)
        out[DOCUMENT_LEAD, term] = min(3, 10 * like_lead / sentences)
        out[DOCUMENT_HAS_TITLE, term] = len(text.title_terms) > 0
    return out
