"""Keeps the candidates that are names or noun phrases, and the few lone nouns that a story is about."""

from stream_app.features.topic.term_weights import COUNT, LOWER, is_hiragana, is_name
from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.products import Singles
from stream_app.keywords.candidates import BRIEF
from stream_app.keywords.lexicon import (
    ALWAYS_INFLECTS,
    CAPITALIZES_NOUNS,
    CONSTRUCT,
    HAS_PREFIXES,
    KEEPS_ARTICLE,
    KINDS,
    LINK,
    MONTH,
    PLACE,
    PORTFOLIO,
    RANK,
    STEM,
    STOP,
    VAGUE,
    WRITES_SYLLABLES,
    Lexicon,
)
from stream_app.keywords.links import SHORT, SPACED, TIGHT, may_join
from stream_app.keywords.roles import COMMON, NAME, OPENER
from stream_app.keywords.terms import DEFINITE, LOST
from stream_app.keywords.words import FIRST_CASELESS, Words
from stream_app.text.analysis import ALL_CAPITALS, FUNCTION_WORD, HAS_DIGIT, SHORTENED
from stream_app.text.syntax.labels import ADJ, ADV, NOUN, PROPN
from stream_app.text.syntax.tagger import Tagger, tag_chances

# What a span is. A lone noun is a common noun with no modifier.
NOTHING, LONE_NOUN, KEYWORD, UNSETTLED = range(4)

_SURE, _LIKELY, _POSSIBLE, _FAINT = 0.8, 0.5, 0.3, 0.2
_AT = ord("에")
_REACH = 2  # words, on each side of a span
_FULL = 3  # words
_MOST_LONE_NOUNS = 2
_LEADING = 2  # candidates
_SHORT_ARTICLE, _ARTICLE, _LONG_ARTICLE = 120, 200, 500  # words
_EVERYDAY_CHARACTER, _EVERYDAY = 400, 1000  # ranks


@kernel_helper
def by_capitals(text: Words, first: int, end: int, uses: int) -> int:
    """What the span is, where capitals settle that with no tagging."""
    flags, size, term = text.word_flags, text.word_ends[first] - text.word_starts[first], text.terms[first]
    is_plain = text.term_flags[term] & FUNCTION_WORD > 0
    if text.roles[first] != NAME:
        return UNSETTLED
    if end - first > 1:
        is_shouted = (size > SHORT - 1) | (is_plain & (flags[first + 1] & ALL_CAPITALS > 0))
        if is_shouted & (flags[first] & ALL_CAPITALS > 0) & (text.links[first + 1] == SPACED):
            return NOTHING
    elif (text.table[term, KINDS] & VAGUE > 0) | ((uses == 1) & (flags[first] & ALL_CAPITALS > 0) & is_plain):
        return NOTHING
    is_long = (end - first > 1) & (text.roles[end - 1] >= OPENER)
    return KEYWORD if is_long | (flags[end - 1] & (ALL_CAPITALS | HAS_DIGIT) > 0) else UNSETTLED


@kernel_helper
def tag_around(
    text: Words, tagger: Tagger, folds: Hashes, first_words: Ints, first: int, end: int
) -> tuple[Singles, int]:
    """The tags of a span and its neighbours, and the word that has the first row."""
    low, high = 0, len(first_words) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if first_words[middle] <= first else (low, middle)
    start, stop = max(first_words[low], first - _REACH), max(end, min(first_words[high], end + _REACH))
    tags = tag_chances(
        tagger, text.codes, folds, text.word_starts, text.word_ends, text.word_flags, start, stop
    )
    for word in range(start, stop):
        row, term = word - start, text.terms[word]
        rank, lost = text.table[term, RANK], text.table[term, LOST]
        if not tagger.language:
            # Capitals and ranks are all that there is to go by.
            is_proper = text.roles[word] == NAME or (
                text.links[word + 1] > 0 and text.roles[word] == OPENER and not rank
            )
            tags[row, PROPN], tags[row, ADJ] = is_proper, 0
            tags[row, NOUN] = not is_proper and (end - first > 1 or not 0 < rank < _EVERYDAY)
        elif lost and text.codes[text.word_ends[word] - lost] == _AT:
            tags[row, NOUN] += tags[row, ADV]  # In the Korean treebank, a noun with 에 ("at") is an adverb.
    return tags, start


@kernel_helper
def judge(
    text: Words, stats: Ints, lexicon: Lexicon, tags: Singles, start: int, first: int, end: int, head: int,
    uses: int, same: int,
) -> tuple[int, int, int]:  # fmt: skip
    """What the span is, and where it lies when trimmed or extended. `tags` begins at the word `start`."""
    terms, roles, links, traits = text.table, text.roles, text.links, lexicon.traits
    # A word that only stands before a name, as in "Meanwhile Velmar", is no part of it.
    if roles[first] == OPENER and links[first + 1] == SPACED:
        may_modify = not traits & CAPITALIZES_NOUNS and (
            end - first == 2 or terms[text.terms[end - 1], RANK] > 0
        )
        if tags[first - start, PROPN] + tags[first - start, ADJ] * may_modify < _LIKELY:
            first, end = (first, first + 1) if first == head else (first + 1, end)
            while roles[first] < OPENER and first + 1 < end:
                first += 1
    if end - first > 1 and roles[end - 1] >= OPENER:
        return KEYWORD, first, end
    # A pair that the text repeats may be a noun and its verb.
    for word in range(first, end):
        is_hyphenated = links[word] == TIGHT or links[word + 1] == TIGHT
        if not is_hyphenated and _nouns(tags, word - start) + tags[word - start, ADJ] < _POSSIBLE:
            if links[head] == TIGHT or links[head + 1] == TIGHT:
                return NOTHING, first, end
            first, end = head, head + 1
            break
    # The noun comes last, unless the language lets an adjective follow it.
    noun = first if lexicon.after >> ADJ & 1 or traits & WRITES_SYLLABLES else end - 1
    kinds = terms[text.terms[noun], KINDS]
    needed = _LIKELY if end - first > 1 or roles[noun] == NAME or uses > 2 else _SURE
    if traits & HAS_PREFIXES:
        needed = _LIKELY / uses if kinds & STEM else _LIKELY
    if _nouns(tags, noun - start) < needed or (
        roles[head] == NAME and end - first == 1 and tags[head - start, ADJ] > _FAINT
    ):
        return NOTHING, first, end
    is_brief, is_caseless = len(roles) <= BRIEF, text.codes[text.word_starts[head]] >= FIRST_CASELESS
    # With no capitals to show where a name ends, a word that is used once takes its neighbours.
    # In French, only the first word of a name such as "Conseil régional" has one.
    is_open = (end - first == 1) & (roles[head] == NAME) & (lexicon.after >> ADJ & 1 > 0)
    is_open &= (terms[text.terms[head], RANK] > 0) | (tags[head - start, NOUN] > _POSSIBLE)
    if is_open or (uses == 1 and is_caseless) or terms[text.terms[end - 1], KINDS] & CONSTRUCT:
        while end - first < _FULL and _extends(text, lexicon, tags, start, end, end):
            end += 1
        while end - first < _FULL and _extends(text, lexicon, tags, start, first - 1, first):
            first -= 1
    is_cut = is_open and end < len(roles) and end - first > 1 and terms[text.terms[end], KINDS] & LINK > 0
    if is_cut or not _can_stand(text, traits, first, end):
        return NOTHING, first, end
    is_named = _is_name(text, stats, traits, tags, start, first)
    if end - first == 1:
        # Where no capital shows a name, the tagger alone is too often wrong.
        is_named &= is_brief or uses > 1 or roles[first] == NAME
        return KEYWORD if is_named else LONE_NOUN, first, end
    # An article comes back to its subjects. A brief has no room to.
    for word in range(first, end):
        is_named |= (links[word + 1] == TIGHT and is_caseless) or roles[word] == NAME
    return KEYWORD * (is_named or ((is_brief or same > 1) and _is_closed(text, traits, end - 1))), first, end


@kernel_helper
def is_subject(text: Words, stats: Ints, traits: int, word: int, uses: int, place: int, earlier: int) -> bool:
    """Whether a lone noun is used more than chance explains. `earlier` counts those that are chosen."""
    term, size = text.terms[word], len(text.terms)
    rank, needed = text.table[term, RANK], 2 + (size > _SHORT_ARTICLE)
    is_leading = place < _LEADING
    if size > (_SHORT_ARTICLE if is_leading else BRIEF):
        needed += (rank > 0) + 3 * (0 < rank < _EVERYDAY)
        needed += 0 if is_leading else int(size > _ARTICLE) + int(size > _LONG_ARTICLE)
    if size > _SHORT_ARTICLE:
        needed *= 1 + earlier
        uses = min(uses, stats[COUNT, term]) if traits & KEEPS_ARTICLE else uses
    return bool(uses >= needed and earlier < _MOST_LONE_NOUNS and _is_closed(text, traits, word))


@kernel_helper
def _is_closed(text: Words, traits: int, word: int) -> bool:
    """Without its article, an Arabic noun most often leads on to another."""
    return bool(not traits & KEEPS_ARTICLE or text.table[text.terms[word], KINDS] & DEFINITE)


@kernel_helper
def _nouns(tags: Singles, row: int) -> float:
    return float(tags[row, NOUN] + tags[row, PROPN])


@kernel_helper
def _is_name(text: Words, stats: Ints, traits: int, tags: Singles, start: int, word: int) -> bool:
    term, chance = text.terms[word], tags[word - start, PROPN]
    kinds, rank = text.table[term, KINDS], text.table[term, RANK]
    if text.roles[word] == NAME:
        # An everyday noun with a capital, such as "State", is still a common noun.
        return bool(not rank or (chance > _LIKELY and not stats[LOWER, term]))
    if text.roles[word] == OPENER:
        return bool(chance > _LIKELY and (is_name(stats, term) or (not rank and len(text.terms) <= BRIEF)))
    if text.codes[text.word_starts[word]] < FIRST_CASELESS:
        return False
    # These languages' nouns are listed, so any other is likely a name.
    is_unlisted = not (kinds & (STEM | DEFINITE) or rank)
    lost = text.table[term, LOST]
    is_long = lost > 0 and text.word_ends[word] - text.word_starts[word] - lost > 2
    if kinds & PLACE or (is_unlisted and is_long and traits & ALWAYS_INFLECTS):
        return True
    return bool(
        chance
        > (_POSSIBLE if is_unlisted and traits & HAS_PREFIXES else _SURE if kinds & DEFINITE else _LIKELY)
    )


@kernel_helper
def _extends(text: Words, lexicon: Lexicon, tags: Singles, start: int, word: int, second: int) -> bool:
    """Whether `word` modifies its neighbour. `second` is the later of the two."""
    if (
        not 0 <= word - start < len(tags)
        or text.roles[word] != COMMON
        or text.links[word] + text.links[word + 1]
    ):
        return False
    kinds, wanted = text.table[text.terms[word], KINDS], lexicon.after if word == second else lexicon.before
    if kinds & VAGUE or not may_join(text, lexicon.traits, second):
        return False
    # In Korean, an everyday word before an unlisted one is a name's title or its place.
    is_listed = text.table[text.terms[second], KINDS] & STEM
    if lexicon.traits & ALWAYS_INFLECTS and text.table[text.terms[second - 1], RANK] and not is_listed:
        return False
    is_attached = kinds & DEFINITE or text.table[text.terms[word - 1], KINDS] & CONSTRUCT
    if lexicon.traits & HAS_PREFIXES and not is_attached:
        wanted &= ~(1 << NOUN)  # Nothing shows that the two nouns belong together.
    chance = 0.0
    for tag in (NOUN, PROPN, ADJ):
        chance += tags[word - start, tag] * (wanted >> tag & 1)
    # A word that no list has is most often the rest of a name.
    is_unknown = not (kinds & (STEM | DEFINITE) or text.table[text.terms[word], RANK])
    return chance > (_LIKELY if is_unknown else _SURE)


@kernel_helper
def _can_stand(text: Words, traits: int, first: int, end: int) -> bool:
    """Not a date, a measure, a bound form, a part of a word, or a Japanese word with its ending."""
    last, roles, starts, ends = text.terms[end - 1], text.roles, text.word_starts, text.word_ends
    unfit = STOP | MONTH | CONSTRUCT | LINK
    if end - first == 1:
        unfit |= VAGUE | PORTFOLIO * (roles[first] == NAME)
        is_syllable = traits & WRITES_SYLLABLES and (roles[first] != NAME or text.table[last, RANK])
        if is_syllable or text.term_flags[last] & (FUNCTION_WORD | SHORTENED):
            return False
    elif roles[first] < COMMON or starts[end - 1] == ends[end - 2]:
        unfit |= VAGUE
    # A dictionary leaves stray characters beside the known parts of a name.
    for word in (first - 1, end):
        if 0 <= word < len(roles) and roles[word] == COMMON and ends[word] - starts[word] == 1:
            touches = ends[word] == starts[first] or starts[word] == ends[end - 1]
            if touches and not 0 < text.table[text.terms[word], RANK] < _EVERYDAY_CHARACTER:
                return False
    return not (text.table[last, KINDS] & unfit or is_hiragana(text.codes[ends[end - 1] - 1]))
