"""Keeps the candidates that are names or noun phrases, by their parts of speech where those are known."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.jit.products import Singles
from stream_app.keywords.candidates import END, FIRST, HEAD, USES, Candidates
from stream_app.keywords.lexicon import (
    CAPITALIZES_NOUNS,
    CONSTRUCT,
    HAS_PREFIXES,
    KINDS,
    RANK,
    STEM,
    VAGUE,
    WRITES_SYLLABLES,
    Lexicon,
)
from stream_app.keywords.links import SPACED, TIGHT, may_join
from stream_app.keywords.roles import BARRED, COMMON, NAME, OPENER
from stream_app.keywords.terms import DEFINITE, LOST
from stream_app.keywords.words import FIRST_CASELESS, Words
from stream_app.text.analysis import ALL_CAPITALS, CLOSED_CLASS, HAS_DIGIT
from stream_app.text.syntax.labels import ADJ, ADV, NOUN, PROPN, bits

_NOUNS, _NOMINALS, _NAMES = bits(NOUN, PROPN), bits(NOUN, PROPN, ADJ), bits(PROPN)
_NAME_OPENERS = bits(PROPN, ADJ)
_SURE, _LIKELY, _POSSIBLE, _FAINT = 0.8, 0.5, 0.3, 0.1
_AT = ord("에")
_FULL = 3  # words
_THEME = 3  # uses
_EVERYDAY = 1000  # a rank


@kernel_helper
def retag_korean_places(text: Words, terms: Ints, tags: Singles, rows: Ints) -> None:
    """The tagger follows its treebank, in which a noun with 에 ("at" or "to") on it is an adverb."""
    for word in range(len(rows)):
        lost = terms[text.terms[word], LOST]
        if rows[word] and lost and text.codes[text.word_ends[word] - lost] == _AT:
            tags[rows[word], NOUN] += tags[rows[word], ADV]


@kernel_helper
def _chance(tags: Singles, rows: Ints, word: int, wanted: int) -> float:
    total = 0.0
    for tag in range(ADJ + 1 if rows[word] else 0):  # No later tag is ever wanted.
        total += tags[rows[word], tag] * (wanted >> tag & 1)
    return total


@kernel_helper
def tagged_phrase(
    text: Words, lexicon: Lexicon, found: Candidates, tags: Singles, rows: Ints, place: int
) -> tuple[int, int]:
    """The candidate's span, trimmed or extended to a noun phrase. It is empty if there is none."""
    spans, _, terms, roles, links = found
    first, end, head, uses = spans[place, FIRST], spans[place, END], spans[place, HEAD], spans[place, USES]
    # A word that only stands before a name, as in "Meanwhile Velmar", is no part of it.
    openers = _NAMES if lexicon.traits & CAPITALIZES_NOUNS else _NAME_OPENERS
    while first + 1 < end and roles[first] == OPENER and links[first + 1] == SPACED:
        if _chance(tags, rows, first, openers) > _LIKELY:
            break
        first, end = (first, first + 1) if first == head else (first + 1, end)
        while first < head and roles[first] < OPENER:
            first += 1
    is_code = roles[first] == NAME and text.word_flags[end - 1] & (ALL_CAPITALS | HAS_DIGIT) > 0
    if is_code or (roles[end - 1] >= OPENER and end - first > 1):
        return first, end
    if roles[end - 1] == NAME:
        # An everyday noun with a capital, such as "State", says little unless the story is about it.
        wanted = _NAMES if terms[text.terms[first], RANK] and uses < _THEME else _NOUNS
        return first, end if _chance(tags, rows, first, wanted) > _LIKELY else first
    if not _is_noun_phrase(text, lexicon, found, tags, rows, first, end, uses):
        # A pair that the text repeats may be a noun and its verb.
        is_free = end - first > 1 and links[head] != TIGHT and links[head + 1] != TIGHT
        if not is_free or not _is_noun_phrase(text, lexicon, found, tags, rows, head, head + 1, uses):
            return first, first
        first, end = head, head + 1
    # A word that the story repeats is its own topic, and takes no modifier.
    if uses == 1 or terms[text.terms[end - 1], KINDS] & CONSTRUCT:
        while end - first < _FULL and _extends(text, lexicon, found, tags, rows, end, end):
            end += 1
        while end - first < _FULL and _extends(text, lexicon, found, tags, rows, first - 1, first):
            first -= 1
    return first, end


@kernel_helper
def _is_noun_phrase(
    text: Words, lexicon: Lexicon, found: Candidates, tags: Singles, rows: Ints, first: int, end: int,
    uses: int,
) -> bool:  # fmt: skip
    for word in range(first, end if end - first > 1 else first):
        is_hyphenated = found.links[word] == TIGHT or found.links[word + 1] == TIGHT
        if not is_hyphenated and _chance(tags, rows, word, _NOMINALS) < _LIKELY:
            return False
    # The noun comes last, unless the language lets an adjective follow it.
    noun = first if lexicon.after >> ADJ & 1 or lexicon.traits & WRITES_SYLLABLES else end - 1
    kinds = found.terms[text.terms[noun], KINDS]
    wanted, needed = _NOUNS, _LIKELY if end - first > 1 else _SURE
    if lexicon.traits & HAS_PREFIXES and kinds & STEM:
        needed = _LIKELY if uses == 1 else _POSSIBLE if uses == 2 else _FAINT
    elif lexicon.traits & HAS_PREFIXES and not (kinds & DEFINITE and uses > 1):
        # These languages' nouns are listed, so any other word must be a name.
        wanted, needed = _NAMES, _POSSIBLE if uses > 1 else _SURE
    return found.roles[noun] != BARRED and _chance(tags, rows, noun, wanted) > needed


@kernel_helper
def _extends(
    text: Words, lexicon: Lexicon, found: Candidates, tags: Singles, rows: Ints, word: int, second: int
) -> bool:
    """Whether `word` modifies its neighbour. `second` is the later of the two."""
    if not 0 <= word < len(rows) or found.roles[word] != COMMON or found.links[word] or found.links[word + 1]:
        return False
    kinds, wanted = found.terms[text.terms[word], KINDS], lexicon.after if word == second else lexicon.before
    if kinds & VAGUE or not may_join(text, found.terms, lexicon.traits, second):
        return False
    is_attached = kinds & DEFINITE or found.terms[text.terms[word - 1], KINDS] & CONSTRUCT
    if lexicon.traits & HAS_PREFIXES and not is_attached:
        wanted &= ~(1 << NOUN)  # Nothing shows that the two nouns belong together.
    # In a script without capitals, a word that no list has is most often the rest of a name.
    is_unknown = not (kinds & (STEM | DEFINITE) or found.terms[text.terms[word], RANK])
    may_be_name = is_unknown and wanted & _NAMES and text.codes[text.word_starts[word]] >= FIRST_CASELESS
    return _chance(tags, rows, word, wanted) > (_LIKELY if may_be_name else _SURE)


@kernel_helper
def untagged_phrase(text: Words, found: Candidates, place: int) -> tuple[int, int]:
    """With no tagger, any other word than a name must be repeated, and not be an everyday one."""
    spans, _, terms, roles, links = found
    first, end, uses = spans[place, FIRST], spans[place, END], spans[place, USES]
    if roles[first] == OPENER and links[first + 1] == SPACED and terms[text.terms[first], RANK]:
        first += 1
    if roles[end - 1] == NAME or (roles[first] == NAME and text.word_flags[end - 1] & HAS_DIGIT):
        return first, end
    is_everyday = end - first == 1 and 0 < terms[text.terms[first], RANK] < _EVERYDAY
    follows_closed = first > 0 and text.term_flags[text.terms[first - 1]] & CLOSED_CLASS > 0
    is_repeated = uses >= (2 if follows_closed or end - first > 1 or roles[first] == OPENER else 3)
    return first, end if is_repeated and not is_everyday and roles[end - 1] != BARRED else first
