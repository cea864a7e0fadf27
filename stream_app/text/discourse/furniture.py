"""Finds what a page has besides its story: captions, bylines, teasers, sign-up lines and subheadings."""

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.text.analysis import (
    ALL_CAPITALS,
    BOILERPLATE,
    CAPITALIZED,
    ENDS_WITH_STOP,
    FUNCTION_WORD,
    GLUED,
    HAS_DIGIT,
    HEADING,
    IN_BRACKETS,
    IN_DATELINE,
    IN_QUOTES,
    INNER_CAPITAL,
    NOT_STORY,
    TextArrays,
)
from stream_app.text.discourse.cues import (
    AGENCY,
    BYLINE,
    FURNITURE,
    LABEL,
    SPEECH,
    TEASER,
    CueList,
    find_cues,
)
from stream_app.text.syntax.words import start_with_signs
from stream_app.text.unicode.characters import (
    BLANK,
    CLOSES,
    DASH,
    LETTER,
    LOWER,
    NEWLINE,
    OPENS,
    QUOTE,
    UPPER,
)

# In words.
_LONGEST_BYLINE, _LONGEST_CREDIT, _LONGEST_HEADING, _LONGEST_NOTICE, _LONGEST_CAPTION = 12, 10, 20, 45, 70
_BYLINE_WITHIN = 4  # sentences from the top
_COLON, _WIDE_COLON, _SLASH, _BAR, _AT, _DOT, _ELLIPSIS, _ANGLE = map(ord, ":：/|@.…>")


@kernel
def mark_furniture(text: TextArrays, listed: CueList, folds: Hashes, cues: Ints, story_starts: Ints) -> None:
    """Fill `cues`, set NOT_STORY, and move each of `story_starts` past furniture glued to its sentence."""
    find_cues(text, listed, folds, cues)
    flags, total = text.sentence_flags, len(text.sentence_flags)
    lines = stops = 0
    for sentence in range(total):
        lines += not flags[sentence] & (HEADING | BOILERPLATE)
        stops += flags[sentence] & (HEADING | BOILERPLATE | ENDS_WITH_STOP) == ENDS_WITH_STOP
    for sentence in range(total):
        first, end = text.first_words[sentence], text.first_words[sentence + 1]
        if first == end or flags[sentence] & (HEADING | BOILERPLATE):
            flags[sentence] |= NOT_STORY
        else:
            story_starts[sentence] = _story_start(text, cues, sentence)
            while text.word_ends[first] <= story_starts[sentence]:
                first += 1
            has_end = flags[sentence] & ENDS_WITH_STOP or runs_on(text, sentence)
            if (3 * stops > 2 * lines and not has_end) or _is_notice(text, cues, sentence, first):
                flags[sentence] |= NOT_STORY
        if sentence + 1 == total or text.paragraphs[sentence + 1] != text.paragraphs[sentence]:
            _mark_caption(text, cues, sentence)
        if sentence and _announces_link(text, cues, sentence - 1):
            flags[sentence] |= NOT_STORY
    if total > 1 and _is_cut_off(text):
        flags[total - 1] |= NOT_STORY


@kernel_helper
def ends_with_colon(text: TextArrays, sentence: int) -> bool:
    return bool(text.codes[text.sentence_ends[sentence] - 1] in (_COLON, _WIDE_COLON))


@kernel_helper
def runs_on(text: TextArrays, sentence: int) -> bool:
    """Whether the next sentence completes this one, after a colon or a stray line break."""
    if sentence + 1 == len(text.sentence_flags) or text.sentence_flags[sentence] & ENDS_WITH_STOP:
        return ends_with_colon(text, sentence)
    is_small = text.kinds[text.sentence_starts[sentence + 1]] & LOWER != 0
    return ends_with_colon(text, sentence) or (
        is_small and _is_function(text, text.first_words[sentence + 1])
    )


@kernel_helper
def _story_start(text: TextArrays, cues: Ints, sentence: int) -> int:
    """Skips a dateline, a byline, or a subheading that lost its line break."""
    first, end = text.first_words[sentence], text.first_words[sentence + 1]
    story, names, capitals = first, 0, 0
    is_byline = cues[first] & BYLINE != 0 and sentence < _BYLINE_WITHIN
    for word in range(first, min(end - 2, first + _LONGEST_HEADING)):
        inside = _lost_break(text, word)
        if inside:
            return inside
        flags, following = text.word_flags[word], text.word_flags[word + 1]
        names += flags & CAPITALIZED != 0 and not cues[word] & BYLINE
        is_byline &= flags & (CAPITALIZED | HAS_DIGIT) | cues[word] != 0 or _is_function(text, word)
        letters = text.word_ends[word] - text.word_starts[word]
        capitals = capitals + letters if flags & ALL_CAPITALS and (capitals or word == first) else 0
        if not (is_byline or capitals or flags & IN_DATELINE):
            continue
        gap = _gap_before(text, word + 1)
        is_apart = gap & (NEWLINE | DASH) and gap & BLANK and following & CAPITALIZED
        opens_anew = following & (CAPITALIZED | ALL_CAPITALS) == CAPITALIZED and _is_function(text, word + 1)
        is_dateline = capitals > 3 and _mark_after(text, word) in (_ANGLE, _BAR)
        if flags & IN_DATELINE or (capitals > 7 and opens_anew) or is_dateline:
            story = word + 1
        elif is_byline and names >= 2 and (opens_anew or is_apart):
            story, is_byline = word + 1, False
    return _with_marks(text, story) if story > first else int(text.sentence_starts[sentence])


@kernel_helper
def _with_marks(text: TextArrays, word: int) -> int:
    """The start of the word, with its opening quotation marks and a sign such as "$"."""
    start = start_with_signs(text.codes, text.word_starts[word], text.word_ends[word - 1])
    for i in range(start - 1, text.word_ends[word - 1] - 1, -1):
        if text.kinds[i] & OPENS:
            start = i
        elif not text.kinds[i] & BLANK:
            break
    return int(start)


@kernel_helper
def _lost_break(text: TextArrays, word: int) -> int:
    """The place of the capital in "the votersThe mayor", or 0. Names such as "iPhone" have it earlier."""
    start, kinds = text.word_starts[word], text.kinds
    if text.word_flags[word] & (INNER_CAPITAL | GLUED) == INNER_CAPITAL:
        for i in range(start + 1, text.word_ends[word]):
            if kinds[i] & UPPER:
                return i if i - start > 3 and not kinds[i + 1] & UPPER else 0
    return 0


@kernel_helper
def _is_notice(text: TextArrays, cues: Ints, sentence: int, first: int) -> bool:
    """A teaser, a sign-up line, a byline or a line of contact details."""
    end = text.first_words[sentence + 1]
    if end - first > _LONGEST_NOTICE:
        return False
    found = has_address = 0
    for word in range(first, end):
        flags, start = text.word_flags[word], text.word_starts[word]
        found |= 0 if flags & IN_QUOTES else cues[word]
        is_link = start > 2 and text.codes[start - 1] == _SLASH == text.codes[start - 2]
        has_address |= is_link or (start > 1 and text.codes[start - 1] == _AT and flags & GLUED != 0)
    opening = 0 if text.word_flags[first] & IN_QUOTES else cues[first]
    if (found & FURNITURE or opening & TEASER or (has_address and sentence)) and not found & SPEECH:
        return True
    if _is_label(text, cues, first) or (opening & TEASER and _is_label(text, cues, min(first + 1, end - 1))):
        return True
    if end - first > _LONGEST_BYLINE or found & SPEECH or not opening & BYLINE:
        return False
    function_words = 0
    for word in range(first, end):
        function_words += _is_function(text, word)
        if not (
            text.word_flags[word] & (CAPITALIZED | HAS_DIGIT)
            or cues[word] & BYLINE
            or _is_function(text, word)
        ):
            return False
    return function_words <= 2


@kernel_helper
def _announces_link(text: TextArrays, cues: Ints, sentence: int) -> bool:
    """Whether the line is "Read more:" alone, so that the next one is another story's headline."""
    first, end = text.first_words[sentence], text.first_words[sentence + 1]
    is_teaser = first < end <= first + 3 and cues[first] & cues[end - 1] & (TEASER | LABEL)
    return bool(is_teaser and ends_with_colon(text, sentence))


@kernel_helper
def _mark_caption(text: TextArrays, cues: Ints, last: int) -> None:
    """A short paragraph that ends on a credit is a caption, unless it is the whole text."""
    first, end = last, text.first_words[last + 1]
    while first > max(0, last - 3) and text.paragraphs[first - 1] == text.paragraphs[last]:
        first -= 1
    if (
        last - first == 3
        or last - first + 1 == len(text.paragraphs)
        or end - text.first_words[first] > _LONGEST_CAPTION
    ):
        return
    for word in range(max(text.first_words[first], end - _LONGEST_CREDIT), end):
        cue, in_brackets = cues[word], text.word_flags[word] & text.word_flags[end - 1] & IN_BRACKETS
        beside_slash = (
            _mark_after(text, word) == _SLASH or text.codes[max(0, text.word_starts[word] - 1)] == _SLASH
        )
        if (cue & AGENCY and beside_slash) or (
            in_brackets and (cue & FURNITURE or (cue & LABEL and _is_label(text, cues, word)))
        ):
            for sentence in range(first, last + 1):
                text.sentence_flags[sentence] |= NOT_STORY


@kernel_helper
def _is_cut_off(text: TextArrays) -> bool:
    """Feeds end a shortened story with "..." or "[…]"."""
    end = text.sentence_ends[-1] - 1
    end -= end > 0 and text.kinds[end] & (CLOSES | QUOTE) == CLOSES
    return bool(text.codes[end] == _ELLIPSIS or (end > 0 and text.codes[end] == text.codes[end - 1] == _DOT))


@kernel_helper
def _is_label(text: TextArrays, cues: Ints, word: int) -> bool:
    return bool(
        cues[word] & (LABEL | TEASER) and _mark_after(text, word) in (_COLON, _WIDE_COLON, _SLASH, _BAR)
    )


@kernel_helper
def _mark_after(text: TextArrays, word: int) -> int:
    end = text.word_ends[word]
    end += text.kinds[end] & BLANK != 0
    return int(text.codes[end]) if end < len(text.codes) and not text.kinds[end] & LETTER else 0


@kernel_helper
def _gap_before(text: TextArrays, word: int) -> int:
    gap = 0
    for i in range(text.word_ends[word - 1], text.word_starts[word]):
        gap |= text.kinds[i]
    return gap


@kernel_helper
def _is_function(text: TextArrays, word: int) -> bool:
    return bool(text.term_flags[text.terms[word]] & FUNCTION_WORD)
