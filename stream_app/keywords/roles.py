"""Gives each word its role: part of a name, a word that a noun phrase may hold, or neither."""

from stream_app.features.topic.term_weights import COUNT, LOWER, TermWeights, is_name
from stream_app.jit.compiler import Ints, at, inlined_helper, kernel_helper
from stream_app.keywords.lexicon import (
    CAPITALIZES_NOUNS,
    KINDS,
    MONTH,
    PORTFOLIO,
    POSSESSED,
    RANK,
    STOP,
    TITLE,
    VAGUE,
)
from stream_app.keywords.terms import MAYBE_INFLECTED, ROLE, SURELY_INFLECTED
from stream_app.keywords.words import Words
from stream_app.text.analysis import (
    AFTER_PAUSE,
    ALL_CAPITALS,
    CAPITALIZED,
    CLOSED_CLASS,
    FUNCTION_WORD,
    HAS_DIGIT,
    IN_BRACKETS,
    IN_DATELINE,
    IN_QUOTES,
    MAYBE_FOREIGN,
    NOT_STORY,
    OTHER_SCRIPT,
    SHORTENED,
)

OUTSIDE, BARRED, COMMON = range(3)  # OUTSIDE is for captions, bylines and the like.
OPENER = 3  # It has a capital, but so would any word in its place.
NAME = 4

_NEVER = STOP | TITLE | POSSESSED
_DOT, _COLON, _DOLLAR, _SPACE, _A, _Z = map(ord, ".:$ AZ")
_LONGEST_NAME, _MOST_ACRONYMS = 6, 2  # words of a sentence that has no others


@kernel_helper
def assign_roles(
    text: Words, first_words: Ints, sentence_flags: Ints, story_starts: Ints, stats: Ints, traits: int
) -> None:
    flags, terms, roles, has_story = text.word_flags, text.table, text.roles, False
    for sentence in range(len(story_starts)):
        has_story |= not sentence_flags[sentence] & NOT_STORY
    for sentence in range(len(story_starts)):
        first, end = first_words[sentence], first_words[sentence + 1]
        if has_story and sentence_flags[sentence] & NOT_STORY:
            continue
        while first < end and (
            text.word_starts[first] < story_starts[sentence] or flags[first] & IN_DATELINE
        ):
            first += 1
        shows_names = _capitals_show_names(flags, first, end)
        for word in range(first, end):
            term = at(text.terms, word)
            # Most words are settled here, with no branch that a processor could guess wrong.
            is_counter = flags[word - 1] & (HAS_DIGIT | CAPITALIZED) == HAS_DIGIT
            is_counter &= text.word_ends[word - 1] == text.word_starts[word]
            roles[word] = BARRED if is_counter | (flags[word] & IN_BRACKETS > 0) else terms[term, ROLE]
            if not flags[word] & (CAPITALIZED | HAS_DIGIT):
                continue
            if terms[term, KINDS] & _NEVER or not flags[word] & CAPITALIZED:
                # After a name's particle it is a surname, as in "Odile Le Maire".
                is_surname = (
                    word > first
                    and terms[term, KINDS] & STOP == 0
                    and roles[word - 1] == NAME
                    and flags[word] & CAPITALIZED > 0
                )
                is_surname &= text.term_flags[text.terms[word - 1]] & CLOSED_CLASS > 0
                roles[word] = NAME if is_surname and not flags[word - 1] & ALL_CAPITALS else BARRED
            elif word == first and flags[word] & ALL_CAPITALS and _is_label(text, word):
                roles[word] = BARRED
            elif shows_names:
                opens = word == first or (flags[word] & AFTER_PAUSE > 0 and _opens_clause(text, word))
                roles[word] = _role_with_capital(text, stats, traits, word, opens)


@kernel_helper
def assign_term_roles(text: Words, spans: Ints, weights: TermWeights) -> None:
    """The role that each term has where it is written without a capital."""
    codes, terms = text.codes, text.table
    for term in range(len(terms)):
        kinds, flags, start = terms[term, KINDS], text.term_flags[term], spans[term, 0]
        size = spans[term, 1] - start
        is_barred = (kinds & (_NEVER | MONTH | SURELY_INFLECTED) > 0) | (weights.weights[term] == 0)
        is_barred |= flags & (FUNCTION_WORD | SHORTENED | OTHER_SCRIPT) > 0
        is_barred |= (kinds & MAYBE_INFLECTED > 0) & (weights.stats[COUNT, term] < 2)
        # "de" is a quoted language's function word, but "war" is also a word of this one.
        is_barred |= (flags & MAYBE_FOREIGN > 0) & ((terms[term, RANK] == 0) | (size <= 2))
        terms[term, ROLE] = COMMON - is_barred
        if (size > 1) & (start + 1 < len(codes)) and _A <= codes[start + 1] <= _Z < codes[start]:
            terms[term, ROLE] = NAME  # as "iPhone" is


@kernel_helper
def _is_label(text: Words, word: int) -> bool:
    """As "UPDATE:" is, or a speaker's initials in an interview."""
    end = text.word_ends[word]
    return bool(end + 1 < len(text.codes) and text.codes[end] == _COLON and text.codes[end + 1] == _SPACE)


@kernel_helper
def _capitals_show_names(flags: Ints, first: int, end: int) -> bool:
    """They do not in a sentence that is written in capitals, or with one on every word."""
    capitals = shouted = 0
    for word in range(first, end):
        capitals += flags[word] & (CAPITALIZED | HAS_DIGIT) > 0
        shouted += flags[word] & ALL_CAPITALS > 0
    is_shouted = shouted > _MOST_ACRONYMS and 3 * shouted >= 2 * (end - first)
    return not (is_shouted or capitals == end - first > _LONGEST_NAME)


@kernel_helper
def _opens_clause(text: Words, word: int) -> bool:
    opens_quotation = text.word_flags[word] & ~text.word_flags[word - 1] & IN_QUOTES > 0
    return bool(opens_quotation or text.codes[text.word_ends[word - 1]] == _COLON)


@inlined_helper
def _role_with_capital(text: Words, stats: Ints, traits: int, word: int, opens: bool) -> int:
    terms, flags, term, end = text.table, text.word_flags, text.terms[word], text.word_ends[word]
    kinds, term_flags, is_everyday = terms[term, KINDS], text.term_flags[term], terms[term, RANK] > 0
    has_dot = end < len(text.codes) and text.codes[end] == _DOT
    before = 0 if opens else flags[word - 1]
    after = 0 if has_dot or word + 1 == len(flags) or flags[word + 1] & AFTER_PAUSE else flags[word + 1]
    if kinds & MONTH and (after & HAS_DIGIT or not before & CAPITALIZED):
        return BARRED
    if flags[word] & (ALL_CAPITALS | HAS_DIGIT):
        return BARRED if end < len(text.codes) and text.codes[end] == _DOLLAR else NAME  # as in "US$"
    if term_flags & SHORTENED and has_dot:
        return BARRED
    # "Prime" and "Foreign" are parts of the title after them. The "York" of "New York Mayor" is not.
    is_free = kinds & PORTFOLIO or (is_everyday and not before & CAPITALIZED)
    if is_free and after & CAPITALIZED and terms[text.terms[word + 1], KINDS] & TITLE:
        return BARRED
    # An article or a preposition can only be inside a name.
    is_inside = text.roles[word - 1] >= OPENER and not flags[word] & AFTER_PAUSE
    neighbours = after * is_inside if term_flags & CLOSED_CLASS else before | after
    if term_flags & FUNCTION_WORD and not kinds & MONTH and (opens or not neighbours & CAPITALIZED):
        return BARRED
    if traits & CAPITALIZES_NOUNS:
        return OPENER if is_name(stats, term) or not stats[LOWER, term] else BARRED
    if not opens or (is_name(stats, term) and not is_everyday):
        return NAME
    if is_name(stats, term) or after & CAPITALIZED:
        return OPENER
    if (kinds & (MAYBE_INFLECTED | SURELY_INFLECTED) and stats[COUNT, term] < 2) or term_flags & OTHER_SCRIPT:
        return BARRED
    return COMMON if stats[LOWER, term] or is_everyday or kinds & VAGUE else OPENER
