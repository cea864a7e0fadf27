"""Finds the place, date and agency that open a wire story."""

from stream_app.compiled import Ints, kernel, step
from stream_app.text.analysis import ALL_CAPITALS, BOILERPLATE, GLUED, HAS_DIGIT, IN_BRACKETS, IN_DATELINE
from stream_app.text.characters import DASH, LOWER, OPENS, PAUSE, SPACE, UNSPACED, UPPER
from stream_app.text.lexicon import COMMON, ENDS_DATELINE
from stream_app.text.sentences import FIRST_WORD, ROLE
from stream_app.text.words import END, FIRST, FLAGS, GAP, KINDS, LETTERS, LISTED, START

_WITHIN = 4  # sentences from the top
_LONGEST = 12  # words
_EN_DASH, _COLON = map(ord, "–:")


@kernel
def mark_datelines(codes: Ints, words: Ints, sentences: Ints) -> None:
    for sentence in range(min(sentences.shape[1] - 1, _WITHIN)):
        first, end = sentences[FIRST_WORD, sentence] + 0, sentences[FIRST_WORD, sentence + 1] + 0
        story = _story_start(codes, words, first, end)
        if story > first:
            # "MOSCOW, 3 March - Agency." has no story after the dash.
            is_bare = end - story <= 3 and not words[FIRST, end - 1] & (LOWER | UNSPACED)
            for word in range(first, end if is_bare else story):
                words[FLAGS, word] |= IN_DATELINE
            sentences[ROLE, sentence] |= BOILERPLATE * is_bare
            return


@step
def _story_start(codes: Ints, words: Ints, first: int, end: int) -> int:
    """The word after the dateline, or `first` if there is none."""
    story = first
    small = digits = 0
    in_capitals = words[FLAGS, first] & ALL_CAPITALS and words[LETTERS, first] > 2
    for word in range(first + 1, min(end, first + _LONGEST) + 1):
        last, gap = word - 1, words[GAP, word]
        small += words[FIRST, last] & LOWER != 0 and not words[FLAGS, last] & IN_BRACKETS
        digits += words[FLAGS, last] & HAS_DIGIT != 0
        if small > 2 or (word < end and words[FIRST, word] & LOWER) or words[FLAGS, word] & IN_BRACKETS:
            continue
        has_agency = words[FLAGS, last] & IN_BRACKETS
        has_dash = gap & DASH and (
            gap & SPACE or words[START, word] - words[END, last] > 1 or codes[words[END, last]] >= _EN_DASH
        )
        if word == end:
            return end if in_capitals and has_agency and not small and story == first else story
        is_place = not small and word - first <= 4 and words[FIRST, first] & words[FIRST, word] & UPPER
        is_place = is_place and not words[LISTED, first] & COMMON
        is_shouted = words[FLAGS, word] & ALL_CAPITALS and words[FLAGS, word + 1] & ALL_CAPITALS
        if has_dash and (
            has_agency or is_place or words[FLAGS, first] & IN_BRACKETS or (in_capitals and not is_shouted)
        ):
            return word
        if codes[words[END, last]] == _COLON and in_capitals and is_place and not is_shouted:
            return word
        if words[LISTED, last] & ENDS_DATELINE and (gap & (SPACE | OPENS | PAUSE | DASH)):
            return word
        is_label = words[FLAGS, first] & IN_BRACKETS and has_agency and story == first
        if (
            is_label
            and (words[KINDS, first] & (UPPER | UNSPACED) or not words[FLAGS, word] & GLUED)
            and last - first >= digits
        ):
            story = word
    return story
