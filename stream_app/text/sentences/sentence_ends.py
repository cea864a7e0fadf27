"""Whether the punctuation between two words ends a sentence."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, CLOSED_CLASS, FUNCTION_WORD, GLUED, IN_BRACKETS, IN_QUOTES
from stream_app.text.language.lexicon import ABBREVIATION, COMMON, CONTINUES, PREFIX, SPEECH
from stream_app.text.sentences.abbreviations import dot_ends_sentence, is_starter
from stream_app.text.unicode.characters import (
    ANY_STOP,
    ASKS,
    BULLET,
    CLOSES,
    DASH,
    DIGIT,
    DOT,
    FULL_STOP,
    INSIDE_BRACKETS,
    LETTER,
    LOWER,
    NEWLINE,
    OPENS,
    PAUSE,
    QUOTE,
    SCRIPT_SHIFT,
    SPACE,
    STOP,
    UNSPACED,
    UPPER,
    VOWEL,
)
from stream_app.text.unicode.scripts import HAN, HANGUL, KATAKANA
from stream_app.text.words.tokenizer import BREAK, END, FIRST, FLAGS, GAP, KINDS, LETTERS, LEXICON, START

_ELLIPSIS, _SEMICOLON = map(ord, "…;")
_ADDRESS_MARKS = tuple(map(ord, "/@\\_="))
_NO, _YES, _DEPENDS_ON_WORD = range(3)
_LONGEST_ABBREVIATION = 6  # letters
_LONGEST_ASIDE, _LONGEST_ATTRIBUTION, _LONGEST_QUOTATION = 6, 15, 60  # words


@kernel_helper
def apply_local_punctuation(codes: Ints, kinds: Ints, words: Ints, script: int, rules: Ints) -> None:
    """Give marks their meaning in this script: ";" is "?" in Greek, ":" is "." in Armenian."""
    for word in range(1, words.shape[1]):
        before, after = words[FIRST, word - 1], words[FIRST, word]
        if before & LETTER and before >> SCRIPT_SHIFT != script and after >> SCRIPT_SHIFT != script:
            continue
        gap = 0
        for i in range(words[END, word - 1], min(words[START, word], len(codes) - 1)):
            code = codes[i]
            is_doubled = (code == codes[i - 1]) | (code == codes[i + 1])
            for rule in range(len(rules)):
                # Doubling changes a mark: an Ethiopic word space becomes a stop, and dots an ellipsis.
                if code == rules[rule, 0] and is_doubled == (rules[rule, 1] == FULL_STOP):
                    kinds[i] = kinds[i] & ~(ANY_STOP | PAUSE) | rules[rule, 1] | ASKS * (code == _SEMICOLON)
            gap |= kinds[i]
        words[GAP, word] = gap


@kernel_helper
def break_at_stops(codes: Ints, kinds: Ints, words: Ints, count: int, ordinal_dot: bool) -> None:
    first = 0  # the word that opens the current sentence
    has_own_stop = False
    for word in range(1, count):
        gap = words[GAP, word]
        if gap & ANY_STOP:
            at, stops, dots, after = _read_stops(codes, kinds, words[END, word - 1], words[START, word])
            has_own_stop |= stops & (FULL_STOP | ASKS) == FULL_STOP
            verdict = _judge(kinds, words, first, word, at, stops, dots, after)
            if verdict != _NO and not (stops & FULL_STOP or after & SPACE):
                verdict *= _is_missing_space(codes, kinds, words, word, after)
            if verdict == _DEPENDS_ON_WORD:
                verdict = dot_ends_sentence(codes, words, first, word - 1, ordinal_dot, has_own_stop)
            words[BREAK, word] = verdict
        if words[BREAK, word] or (gap & NEWLINE and words[FIRST, word] & DIGIT):  # it may number an item
            first = word


@kernel_helper
def _read_stops(codes: Ints, kinds: Ints, start: int, end: int) -> tuple[int, int, int, int]:
    """The last stop's place, the kinds of all stops, how many are dots, and the kinds of what follows."""
    at = stops = dots = after = 0
    for i in range(start, end):
        kind = kinds[i]
        if kind & ANY_STOP and not (stops and after & OPENS):
            at, after = i, 0
            stops |= kind
            dots += 3 * (codes[i] == _ELLIPSIS) + (kind & DOT != 0)
        else:
            after |= kind
    return at, stops, dots, after


@kernel_helper
def _judge(
    kinds: Ints, words: Ints, first: int, word: int, at: int, stops: int, dots: int, after: int
) -> int:
    """`first` opens the current sentence, and `word` would open the next."""
    last, following = word - 1, words[FIRST, word]
    is_closed = after & CLOSES
    is_comment = kinds[at - 1] & (OPENS | QUOTE) == OPENS  # "(!)" or "[...]"
    if after & PAUSE or is_comment or (is_closed and words[LEXICON, word] & CONTINUES):
        return _NO
    if kinds[at] & INSIDE_BRACKETS and not words[FLAGS, max(first, last - _LONGEST_ASIDE)] & IN_BRACKETS:
        return _YES if is_closed and is_starter(words, word) else _NO
    if _is_ideographic(following) and _is_reported(words, first, word):
        return _NO
    if stops & FULL_STOP:
        return _YES
    if following & LOWER and not words[KINDS, word] & UPPER:
        return _YES if _ends_before_small_letter(words, first, last, dots, after) else _NO
    if dots > 1 and not words[GAP, word] & CLOSES:
        is_unfinished = words[LEXICON, last] & CLOSED_CLASS and not following & UPPER
        return _NO if is_unfinished or last == first or following & DIGIT or not after & SPACE else _YES
    if stops & STOP:
        return _NO if is_closed and after & DASH and not following & UPPER else _YES
    is_apart = at > words[END, last] and not kinds[at - 1] & SPACE
    return _YES if is_apart or (is_closed and last > first) else _DEPENDS_ON_WORD


@kernel_helper
def _is_ideographic(kind: int) -> bool:
    return HAN <= kind >> SCRIPT_SHIFT <= KATAKANA


@kernel_helper
def _is_reported(words: Ints, first: int, word: int) -> bool:
    """Chinese and Japanese keep a short quotation whole, and with the words that say who spoke."""
    if not words[FLAGS, word - 1] & IN_QUOTES:
        return False
    end = word
    while words[FLAGS, end] & IN_QUOTES and not words[GAP, end] & CLOSES:
        end += 1
        if end > first + _LONGEST_QUOTATION:
            return False
    if end > word and (words[LEXICON, end] & CONTINUES or not words[FLAGS, first] & IN_QUOTES):
        return True
    for last in range(end, min(end + _LONGEST_ATTRIBUTION, words.shape[1] - 1)):
        if words[GAP, last + 1] & (ANY_STOP | OPENS | NEWLINE):
            return bool(words[LEXICON, last] & SPEECH and not words[GAP, last + 1] & PAUSE)
    return False


@kernel_helper
def _ends_before_small_letter(words: Ints, first: int, last: int, dots: int, after: int) -> bool:
    """A small letter continues the sentence, unless the writer does without capitals."""
    kinds, listed, letters = words[KINDS, last], words[LEXICON, last], words[LETTERS, last]
    if after & BULLET:
        return True
    if after & (CLOSES | DASH | OPENS) | listed & (PREFIX | ABBREVIATION) | kinds & (DOT | DIGIT):
        return False
    if dots > 1 or letters < 2 or not kinds & VOWEL:
        return False
    if words[FIRST, first] & LOWER or (
        words[LEXICON, last + 1] & (COMMON | CLOSED_CLASS) == COMMON and letters > 3
    ):
        return True
    return bool(dots and words[FIRST, last] & LOWER and (listed & COMMON or letters > _LONGEST_ABBREVIATION))


@kernel_helper
def _is_missing_space(codes: Ints, kinds: Ints, words: Ints, word: int, after: int) -> bool:
    """Tells "the town.The bridge" from addresses, file names, ".NET" and "ASP.Net"."""
    last = word - 1
    before, following, gap = words[FIRST, last], words[FIRST, word], words[GAP, word]
    if _is_ideographic(before) or _is_ideographic(following):
        return bool(not after & CLOSES and (gap & STOP or before & following & UNSPACED))
    for near in range(max(1, word - 3), min(word + 3, words.shape[1])):
        if words[FLAGS, near] & GLUED and codes[words[START, near] - 1] in _ADDRESS_MARKS:
            return False
    if gap & (SPACE | DOT | CLOSES) == SPACE | DOT or not following & LETTER:
        return False
    if words[GAP, word + 1] & (DOT | SPACE) == DOT and words[FIRST, word + 1] & LOWER:
        return False
    if not following & (UPPER | LOWER):
        shortest = 2 if before >> SCRIPT_SHIFT == HANGUL else 4
        return bool(before & LETTER and words[LETTERS, last] >= shortest and not after)
    if words[FLAGS, word] & ALL_CAPITALS:  # a subheading, run in
        is_heading = words[FLAGS, word + 1] & ALL_CAPITALS or words[LETTERS, word] > 4
        return bool(is_heading and not words[FLAGS, last] & ALL_CAPITALS)
    is_word = words[LEXICON, word] & FUNCTION_WORD or words[LETTERS, word] > 3
    return bool(following & UPPER and (is_word or after or before & LOWER))
