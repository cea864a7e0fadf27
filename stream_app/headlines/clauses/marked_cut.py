"""Where to stop a sentence that no pruning fits, before an ellipsis."""

from stream_app.headlines.clauses.cues import FRAME, REPORT
from stream_app.headlines.clauses.grammar import chance_of_pruning
from stream_app.headlines.clauses.spelling import Room, byte_size
from stream_app.headlines.clauses.table import Arcs, Words
from stream_app.jit.compiler import kernel
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.syntax.labels import CCOMP
from stream_app.text.syntax.words import SPACE

ELLIPSIS = "…"
_ELLIPSIS_BYTES = len(ELLIPSIS.encode())
# The share of the room that is worth giving up to end on a whole clause, at a comma, outside a quotation,
# and not on "of".
_FOR_CLAUSE, _FOR_PAUSE, _FOR_QUOTATION, _FOR_CONTENT_WORD = 0.4, 0.1, 0.2, 0.5
_FOR_TRUTH = 2.0
_PER_LOG_ODDS = 0.04  # of a pause, as the parser judges it


@kernel
def rate_endings(words: Words, arcs: Arcs) -> None:
    """How well the sentence stops after each word."""
    root = words[0].order
    is_clause, last_doubt = words[root].alone, -1
    for word in range(len(words)):
        # "X took bribes, a rival claimed" may have either verb as its root.
        is_report = word == root and words[root].cues & (FRAME | REPORT) > 0
        words[word].kept = 0
        last_doubt = word if words[word].doubts or is_report else last_doubt
    is_told = False
    for word in range(len(words)):
        words[word].kept = 1
        chance = is_clause * chance_of_pruning(words, arcs, root) if word >= root else 0.0
        words[word].ending = _FOR_CLAUSE * chance + _PER_LOG_ODDS * min(0.0, float(words[word].pause_odds))
        # A claim whose "not", "if" or source would be cut off stops before its verb.
        is_main = word == root or (words[word].head == root and words[word].relation == CCOMP)
        is_told |= is_main and not (word != root and words[word].alone)
        words[word].ending -= _FOR_TRUTH * (is_told and word < last_doubt)


@kernel
def find_cut(words: Words, room: Room, for_space: float) -> int:
    """The offset of the cut: late, and at the end of a phrase if one is near. 0 if no word fits.

    `for_space` is the share of the room that is worth giving up to end at a space.
    """
    best, cut, size, reached = -10.0, 0, _ELLIPSIS_BYTES, words[0].start
    for word in range(len(words)):
        end, after = words[word].end, (word + 1) % len(words)
        size, reached = size + byte_size(room.codes, reached, end), end
        fill = max(size / room.max_bytes, (end - words[0].start + 1) / room.max_chars)
        if fill > 1:
            break
        score = fill + words[word].ending + _FOR_PAUSE * (words[after].pause > 0)
        score -= _FOR_CONTENT_WORD * words[word].closed + words[after].bound
        score += for_space * (words[after].gap & SPACE)
        score -= _FOR_QUOTATION * (words[word].word_flags & words[after].word_flags & IN_QUOTES > 0)
        if score > best:
            best, cut = score, end
    return int(cut)
