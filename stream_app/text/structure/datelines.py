"""Finds the place, date and agency that open a wire story."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, BOILERPLATE, IN_BRACKETS, IN_DATELINE
from stream_app.text.language.lexicon import COMMON, ENDS_DATELINE
from stream_app.text.sentences.splitter import CLOSING, FIRST_WORD, OPENING, ROLE
from stream_app.text.unicode.characters import CLOSES, DASH, DIGIT, LOWER, OPENS, PAUSE, SPACE, UPPER
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, GAP, LETTERS, LEXICON, START

_WITHIN, _SURE_WITHIN = 4, 12  # sentences from the top
_LONGEST, _LONGEST_ALONE = 12, 5  # words
_HYPHEN, _EN_DASH, _COLON = map(ord, "-–:")
_DASHES = tuple(map(ord, "-–—"))
_LABEL_BRACKETS = tuple(map(ord, "[【［〔"))


@kernel_helper
def mark_datelines(codes: Ints, words: Ints, sentences: Ints) -> None:
    may_guess = True
    for sentence in range(min(sentences.shape[1] - 1, _SURE_WITHIN)):
        first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
        story = _after_separator(codes, words, first, end)
        if story == first and sentence == 0:
            story = _after_label(words, first, end, codes[sentences[OPENING, 0]] in _LABEL_BRACKETS)
        in_capitals = words[FLAGS, first] & ALL_CAPITALS
        if (
            in_capitals
            and end - first <= _LONGEST_ALONE
            and codes[sentences[CLOSING, sentence] - 1] in _DASHES
        ):
            story = end  # The story starts on the next line.
        # A page may have a time stamp, captions and links above its dateline.
        is_sure = in_capitals and story > first + 1 and words[GAP, story] & DASH
        if story > first and (is_sure or (may_guess and sentence < _WITHIN)):
            # "MOSCOW, 3 March - Agency." has no story after the dash.
            is_bare = end - story <= 3 and words[FIRST, end - 1] & UPPER != 0
            for word in range(first, end if is_bare else story):
                words[FLAGS, word] |= IN_DATELINE
            sentences[ROLE, sentence] |= BOILERPLATE * is_bare
            if is_sure:
                return
            may_guess = False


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
            return word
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
