"""What part each sentence plays: prose, a heading, an item, a quotation, or the title again."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import (
    ENDS_WITH_STOP,
    HEADING,
    IN_DATELINE,
    IN_QUOTES,
    LIST_ITEM,
    QUESTION,
    QUOTED,
    REPEATS_TITLE,
)
from stream_app.text.sentences.line_breaks import opens_item
from stream_app.text.sentences.splitter import CLOSING, FIRST_WORD, OPENING, PARAGRAPH_NUMBER, ROLE
from stream_app.text.unicode.characters import ANY_STOP, ASKS, DASH, SCRIPT_SHIFT, UNSPACED
from stream_app.text.unicode.scripts import THAI
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, KINDS, TERM

_LONGEST_HEADING = 16  # words; half as many again in scripts without spaces
_TITLE_WITHIN = 4  # sentences from the top
_EN_DASH = ord("–")


@kernel_helper
def mark_roles(codes: Ints, kinds: Ints, words: Ints, sentences: Ints) -> None:
    total = sentences.shape[1] - 1
    for sentence in range(total):
        first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
        opening = sentences[OPENING, sentence]
        tail = inside = quoted = 0
        for i in range(words[END, end - 1] if end > first else opening, sentences[CLOSING, sentence]):
            tail |= kinds[i]
        for word in range(first, end):
            quoted += words[FLAGS, word] & IN_QUOTES != 0
            inside |= words[KINDS, word]  # Armenian writes its question mark inside a word
        role = ENDS_WITH_STOP * (tail & ANY_STOP != 0) | QUESTION * ((tail | inside) & ASKS != 0)
        if 2 * quoted > end - first:
            role |= QUOTED
        if kinds[opening] & DASH and codes[opening] >= _EN_DASH and role & ENDS_WITH_STOP:
            role |= QUOTED  # the dash of direct speech
        elif end > first and opens_item(codes, kinds, words, first):
            role |= LIST_ITEM
        elif end > first and not role & ENDS_WITH_STOP:
            is_thai = words[FIRST, first] >> SCRIPT_SHIFT == THAI
            longest = _LONGEST_HEADING * (0.6 if is_thai else 1.5 if inside & UNSPACED else 1.0)
            paragraph = sentences[PARAGRAPH_NUMBER, sentence]
            opens = sentence == 0 or sentences[PARAGRAPH_NUMBER, sentence - 1] != paragraph
            closes = sentence + 1 < total and sentences[PARAGRAPH_NUMBER, sentence + 1] != paragraph
            role |= HEADING if opens and closes and end - first <= longest else ENDS_WITH_STOP * is_thai
        sentences[ROLE, sentence] = role


@kernel_helper
def mark_repeated_title(words: Ints, sentences: Ints, in_title: Ints) -> None:
    """`in_title` is scratch space, with a zero for each term."""
    total = sentences.shape[1] - 1
    title = sentences[FIRST_WORD, total]
    size = words.shape[1] - 1 - title
    for word in range(title, title + size):
        in_title[words[TERM, word]] = 1
    copied = 0
    while copied < min(size, title) and words[TERM, copied] == words[TERM, title + copied]:
        copied += 1
    for sentence in range(min(total, _TITLE_WITHIN)):
        first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
        if (copied == size and end <= size) or _is_mostly_title(words, first, end, in_title, size):
            sentences[ROLE, sentence] |= REPEATS_TITLE


@kernel_helper
def _is_mostly_title(words: Ints, first: int, end: int, in_title: Ints, size: int) -> bool:
    """The title may have gained a publisher's name, or lost a word or two."""
    length = shared = 0
    for word in range(first, end):
        if not words[FLAGS, word] & IN_DATELINE:
            length += 1
            shared += in_title[words[TERM, word]]
    return shared >= 0.85 * length and shared >= 0.6 * size and length <= 1.25 * size
