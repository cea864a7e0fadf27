"""Finds the place, date and agency that open a wire story."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, IN_BRACKETS, IN_DATELINE
from stream_app.text.language.lexicon import COMMON, ENDS_DATELINE
from stream_app.text.sentences.splitter import CLOSING, FIRST_WORD, OPENING
from stream_app.text.unicode.characters import (
    CLOSES,
    DASH,
    DIGIT,
    DOT,
    LOWER,
    OPENS,
    PAUSE,
    SPACE,
    UPPER,
)
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, GAP, LETTERS, LEXICON, START

_WITHIN, _SURE_WITHIN = 4, 12  # sentences from the top
_LONGEST, _LONGEST_PLACE = 12, 4  # words
_HYPHEN, _EN_DASH, _COLON = map(ord, "-–:")
_DASHES = tuple(map(ord, "-–—"))
_LABEL_BRACKETS = tuple(map(ord, "[【［〔"))


@kernel_helper
def mark_datelines(codes: Ints, words: Ints, sentences: Ints) -> None:
    may_guess, total = True, sentences.shape[1] - 1
    for sentence in range(min(total, _SURE_WITHIN)):
        first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
        if first == end or words[FLAGS, end - 1] & IN_DATELINE:
            continue
        story = _find_story(codes, words, sentences, sentence)
        # A page may have a time stamp, captions and links above its dateline. "ELDON 2 - 1" is a score.
        has_dash = words[GAP, story] & DASH and not words[FIRST, story] & DIGIT
        is_sure = has_dash and words[FLAGS, first] & ALL_CAPITALS and story > first + 1
        is_expected = (may_guess and sentence < _WITHIN) or words[FLAGS, first - 1] & IN_DATELINE
        if story > first and (is_sure or is_expected):
            # "MOSCOW, 3 March - Agency." has no story after the dash.
            is_bare = 0 <= end - story <= 3 and words[FIRST, end - 1] & UPPER != 0
            for word in range(first, end if is_bare else story):
                words[FLAGS, word] |= IN_DATELINE
            if is_sure:
                return
            may_guess = False


@kernel_helper
def _find_story(codes: Ints, words: Ints, sentences: Ints, sentence: int) -> int:
    """The word after a dateline that opens the sentence. A dateline with stops ends in a later sentence."""
    first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
    last_word = sentences[FIRST_WORD, sentences.shape[1] - 1] - 1
    story = _after_separator(codes, words, first, end)
    if story > first:
        # "(Agency) - PLACE, 3 May -" has two parts.
        return _after_separator(codes, words, story, end) if words[FLAGS, story] & ALL_CAPITALS else story
    is_name = words[FIRST, first] & words[FIRST, end - 1] & UPPER and not words[LEXICON, first] & COMMON
    if is_name and end - first <= _LONGEST_PLACE + 1 and codes[sentences[CLOSING, sentence] - 1] in _DASHES:
        return int(end)  # "Place.- The", or a dateline on a line of its own
    story = _after_date(words, first, last_word)
    if story == first and sentence == 0:
        return _after_label(words, first, end, codes[sentences[OPENING, 0]] in _LABEL_BRACKETS)
    return story


@kernel_helper
def _after_date(words: Ints, first: int, last_word: int) -> int:
    """The word after "Place, 3 May (Agency)" or "PLACE. May 3.", or else `first`."""
    date = first + 1
    while date < min(first + _LONGEST_PLACE, last_word) and not words[GAP, date] & (PAUSE | DOT):
        date += 1
    if date + 2 >= last_word or words[LEXICON, first] & COMMON or not words[GAP, date] & (PAUSE | DOT):
        return first
    day = date if words[FIRST, date] & DIGIT else date + 1
    is_date = (words[FIRST, date] ^ words[FIRST, date + 1]) & DIGIT and words[LETTERS, day] <= 2
    if not (is_date and words[FIRST, first] & words[FIRST, date - 1] & UPPER) or words[GAP, date + 1] & PAUSE:
        return first
    story = _after_label(words, date + 2, last_word, True)
    # "Tragically, 3 drowned." has neither an agency nor capitals.
    is_wire = story > date + 2 or (words[FLAGS, first] | words[FLAGS, story]) & ALL_CAPITALS
    is_apart = words[GAP, story] & (CLOSES | DOT) and not words[GAP, story] & PAUSE
    return story if is_wire and is_apart and not words[FIRST, story] & LOWER else first


@kernel_helper
def _after_separator(codes: Ints, words: Ints, first: int, end: int) -> int:
    """The word after "PLACE (Agency) -", "Place, 3 May -" or "PLACE:", or else `first`."""
    in_capitals = words[FLAGS, first] & ALL_CAPITALS and words[LETTERS, first] > 2
    small = seen = 0
    for word in range(first + 1, min(end, first + _LONGEST + 1)):
        last, gap, following = word - 1, words[GAP, word], words[FIRST, word]
        has_agency = words[FLAGS, last] & IN_BRACKETS
        small += not (has_agency or words[FIRST, last] & (UPPER | DIGIT))
        seen |= gap & PAUSE | words[FIRST, last] & DIGIT
        if words[LEXICON, last] & ENDS_DATELINE and gap & (SPACE | OPENS | CLOSES | PAUSE | DASH):
            return _after_label(words, word, end, True)  # The reporter's name may follow in brackets.
        is_shouted = words[FLAGS, word] & words[FLAGS, word + 1] & ALL_CAPITALS
        if small > 3 or following & LOWER or words[FLAGS, word] & IN_BRACKETS:
            continue
        mark = codes[words[END, last]]
        is_dash = gap & SPACE or mark >= _EN_DASH or mark == codes[words[START, word] - 2] == _HYPHEN
        if gap & DASH and is_dash:
            opens_on_name = not (small or words[LEXICON, first] & COMMON)
            is_place = opens_on_name and (seen or words[LEXICON, word] & COMMON)
            has_brackets = has_agency or words[FLAGS, first] & IN_BRACKETS
            if has_brackets or is_place or (in_capitals and not is_shouted):
                return word
        elif mark == _COLON and in_capitals and not (small or is_shouted):
            return word
    return first


@kernel_helper
def _after_label(words: Ints, first: int, end: int, is_square: bool) -> int:
    """The word after an opening "(Agency)" or "【Agency】", or else `first`."""
    word = first
    while word < end and words[FLAGS, word] & IN_BRACKETS:
        word += 1
    is_named = words[FIRST, first] & words[FIRST, word] & UPPER
    return word if (is_square or is_named) and word < min(end, first + _LONGEST) else first
