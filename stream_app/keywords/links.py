"""Links the words that make one name or one term."""

from stream_app.features.topic.collocations import HYPHENS, is_among
from stream_app.features.topic.term_weights import COUNT, TermWeights, is_hiragana
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.keywords.lexicon import (
    ALWAYS_INFLECTS,
    HAS_PREFIXES,
    JOINS_NOUNS,
    KINDS,
    LINK,
    RANK,
    TITLE,
    VAGUE,
)
from stream_app.keywords.roles import BARRED, COMMON, NAME, OPENER
from stream_app.keywords.terms import DEFINITE, LOST
from stream_app.keywords.words import Words
from stream_app.text.analysis import (
    AFTER_PAUSE,
    ALL_CAPITALS,
    CAPITALIZED,
    GLUED,
    HAS_DIGIT,
    UNSPACED_WORD,
)
from stream_app.text.words.joined import is_ending, whole_word

# A word's link to the one before it.
APART, SPACED, TIGHT = range(3)
DOUBTFUL = 3  # It may as well join two names, so neither side is a keyword.

_SPACE, _NO_BREAK_SPACE, _DOT, _AMPERSAND = map(ord, " \xa0.&")
_PLAINEST = 150  # a rank. Such words as "new" and "first" add nothing to a phrase.
_LONGEST_ARTICLE = 3  # letters
SHORT = 5  # letters. Most given names that are among a language's commonest words are no longer.
_FIRST_IDEOGRAPH = 0x3400


@kernel_helper
def link_words(text: Words, weights: TermWeights, traits: int) -> None:
    terms, roles, links = text.table, text.roles, text.links
    codes, starts, ends, flags = text.codes, text.word_starts, text.word_ends, text.word_flags
    whole_until, is_plain_language = -1, traits & (HAS_PREFIXES | ALWAYS_INFLECTS) == 0
    for word in range(len(roles)):
        # Most words follow a space, and are neither names nor collocations. One test passes over them.
        is_apart = (starts[word] == ends[word - 1] + 1) & (codes[starts[word] - 1] == _SPACE)
        is_apart &= (max(roles[word - 1], roles[word]) < OPENER) & (flags[word] & CAPITALIZED == 0)
        if is_apart & is_plain_language & (weights.joined[word] == 0) & (word > whole_until):
            continue
        if word <= whole_until:
            roles[word - 1], roles[word], links[word] = NAME, NAME, TIGHT
            continue
        if roles[word] and flags[word] & CAPITALIZED:
            whole_until, end = whole_word(codes, starts, ends, flags, word)
            roles[word] = NAME if end > ends[word] else roles[word]
        if not word or not roles[word - 1] or not roles[word] or links[word]:
            continue
        gap, mark = starts[word] - ends[word - 1], codes[ends[word - 1]]
        left, right = roles[word - 1], roles[word]
        is_spaced = gap == 1 and mark in (_SPACE, _NO_BREAK_SPACE)
        if gap == 1 and not is_spaced:
            if is_among(mark, HYPHENS):
                # After a Japanese ideograph, the dot parts a title from a name.
                links[word] = TIGHT * (
                    not traits & JOINS_NOUNS or codes[ends[word - 1] - 1] < _FIRST_IDEOGRAPH
                )
            elif is_ending(codes, starts, ends, flags, word):
                roles[word] = BARRED
                # A plain noun completes the name, as in "Children's Hospital".
                if word + 1 < len(roles) and left >= OPENER and roles[word + 1] == NAME:
                    is_plain = terms[text.terms[word + 1], KINDS] & VAGUE > 0
                    links[word] = links[word + 1] = TIGHT * (is_plain and starts[word + 1] == ends[word] + 1)
        elif left >= OPENER and right >= OPENER:
            is_initial = gap == 2 and mark == _DOT and ends[word - 1] - starts[word - 1] == 1
            is_firm = gap == 3 and codes[starts[word] - 2] == _AMPERSAND
            has_particle = traits & ALWAYS_INFLECTS and terms[text.terms[word - 1], LOST]
            links[word] = SPACED * ((is_spaced or is_initial or is_firm) and not has_particle)
        elif traits & JOINS_NOUNS and gap == 0 and left >= COMMON and right >= COMMON:
            # Japanese parts its phrases with hiragana, so the words between two of them belong together.
            links[word] = SPACED * (
                not is_hiragana(codes[ends[word - 1] - 1]) and not is_hiragana(codes[ends[word] - 1])
            )
        elif left == COMMON and right == COMMON:
            if traits & HAS_PREFIXES and terms[text.terms[word - 1], KINDS] & LINK:  # as in عبد الله
                links[word] = TIGHT * is_spaced
            else:
                # Korean repeats a name with its title, whose particle differs each time.
                before = text.terms[word - 1]
                is_unlisted = traits & ALWAYS_INFLECTS > 0 and not terms[before, KINDS] + terms[before, RANK]
                is_usual = weights.joined[word] > 0 or (is_unlisted and weights.stats[COUNT, before] > 1)
                links[word] = SPACED * (is_usual and may_join(text, traits, word))
        elif left >= OPENER and is_spaced and not flags[word] & (CAPITALIZED | HAS_DIGIT):
            _link_names(text, weights.stats, word)
    for word in range(len(roles) - 1):
        if terms[text.terms[word], KINDS] & TITLE and not text.word_flags[word + 1] & AFTER_PAUSE:
            _part_post_from_holder(text, weights.stats, word + 1)


@kernel_helper
def _part_post_from_holder(text: Words, stats: Ints, word: int) -> None:
    """In "President of Eldon Ada Brill", nothing but the title shows that two names meet."""
    terms, roles, links, flags, first = text.table, text.roles, text.links, text.word_flags, word
    if terms[text.terms[word], KINDS] & LINK and word + 2 < len(roles):
        first += 1 + (roles[word + 1] == BARRED and not flags[word + 1] & CAPITALIZED)
    # Straight after the title comes a given name, unless it is an acronym.
    is_acronym = flags[first] & ALL_CAPITALS and text.word_ends[first] - text.word_starts[first] > 2
    if roles[first] != NAME or not (first > word or is_acronym):
        return
    last = first
    while links[last + 1]:
        last += 1
    # A surname is no everyday word, or else the story goes on to use it alone.
    surname = text.terms[last]
    is_person = not terms[surname, RANK] or stats[COUNT, surname] > stats[COUNT, text.terms[last - 1]]
    for given in range(first + 1, last if is_person else 0):
        is_start = links[given] == SPACED and roles[given - 1] == roles[given] == NAME
        is_start = is_start and not terms[text.terms[given], KINDS] & VAGUE
        if is_start and (given == last - 1 or not terms[text.terms[given], RANK]):
            links[given] = APART
            return


@kernel_helper
def may_join(text: Words, traits: int, word: int) -> bool:
    """Whether this common word and the one before it can be in one phrase."""
    terms, before, term = text.table, text.terms[word - 1], text.terms[word]
    gap = text.word_starts[word] - text.word_ends[word - 1]
    is_spaced = gap == 1 and text.codes[text.word_ends[word - 1]] == _SPACE
    if gap and (not is_spaced or text.word_flags[word] & UNSPACED_WORD):
        return False
    # A particle begins a phrase or ends one. So does a word with no article after one that has it.
    if (
        terms[term if traits & HAS_PREFIXES else before, LOST]
        or terms[before, KINDS] & ~terms[term, KINDS] & DEFINITE
    ):
        return False
    return not (
        terms[before, KINDS] & VAGUE
        or 0 < terms[before, RANK] < _PLAINEST
        or (0 < terms[term, RANK] < _PLAINEST and not terms[term, KINDS] & DEFINITE)
    )


@kernel_helper
def _link_names(text: Words, stats: Ints, word: int) -> None:
    """Across the small words of "Bank of Eldon", "Ada von der Eldon" or "Ada al-Eldon"."""
    starts, ends, flags = text.word_starts, text.word_ends, text.word_flags
    terms, roles = text.table, text.roles
    is_link, last = terms[text.terms[word], KINDS] & LINK > 0, word + 1
    if (
        is_link
        and last < len(roles)
        and roles[last] == BARRED
        and not flags[last] & (CAPITALIZED | HAS_DIGIT)
    ):
        last += ends[last] - starts[last] <= _LONGEST_ARTICLE and starts[last] == ends[word] + 1
    if (
        last >= len(roles)
        or roles[last] < OPENER
        or starts[last] != ends[last - 1] + 1
        or flags[last] & AFTER_PAUSE
    ):
        return
    link = SPACED * (is_link or (ends[word] - starts[word] == 2 and flags[last] & GLUED > 0))
    if is_link and text.links[word - 1]:
        # "National Bank of Eldon" has everyday words. "Ada Brill of the Eldon Trust" is two names.
        before, modifier = text.terms[word - 1], text.terms[word - 2]
        everyday = int((terms[before, RANK] > 0) | (terms[before, KINDS] & VAGUE > 0))
        everyday += (terms[modifier, RANK] > 0) & (ends[word - 2] - starts[word - 2] > SHORT)
        if everyday < last - word:
            uses = stats[COUNT, before]
            link = APART if stats[COUNT, text.terms[last]] != uses else SPACED if uses > 1 else DOUBTFUL
    for each in range(word, last + 1):
        text.links[each] = link
