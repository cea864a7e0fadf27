"""Where to stop a sentence that no pruning fits, before an ellipsis."""

import numpy as np

from stream_app.headlines.clauses.choices import Choices
from stream_app.headlines.clauses.clause import Clause
from stream_app.headlines.clauses.cues import FRAME, REPORT
from stream_app.headlines.clauses.grammar import chance_of_pruning
from stream_app.headlines.clauses.opening import Opening
from stream_app.headlines.clauses.spelling import Room, byte_size
from stream_app.jit.compiler import Floats, kernel
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.syntax.labels import CCOMP
from stream_app.text.syntax.parser import Tree

ELLIPSIS = "…"
_ELLIPSIS_BYTES = len(ELLIPSIS.encode())
# The share of the room that is worth giving up to end on a whole clause, at a comma, outside a quotation,
# and not on "of".
_FOR_CLAUSE, _FOR_PAUSE, _FOR_QUOTATION, _FOR_CONTENT_WORD = 0.4, 0.1, 0.2, 0.5
_FOR_TRUTH = 2.0
_PER_LOG_ODDS = 0.04  # of a pause, as the parser judges it


@kernel
def rate_endings(tree: Tree, clause: Clause, choices: Choices, endings: Floats) -> None:
    """How well the sentence stops after each word."""
    root, kept = clause.order[0], np.zeros(len(endings), np.int32)
    is_clause, last_doubt = choices.tops[root], -1
    for word in range(len(endings)):
        # "X took bribes, a rival claimed" may have either verb as its root.
        is_report = word == root and clause.cues[root] & (FRAME | REPORT) > 0
        last_doubt = word if choices.doubts[word] or is_report else last_doubt
    is_told = False
    for word in range(len(endings)):
        kept[word] = 1
        chance = is_clause * kept[root] * chance_of_pruning(tree, choices.arcs, kept, root)
        endings[word] = _FOR_CLAUSE * chance + _PER_LOG_ODDS * min(0.0, float(tree.pauses[word]))
        # A claim whose "not", "if" or source would be cut off stops before its verb.
        is_main = word == root or (tree.heads[word, 0] == root and tree.relations[word] == CCOMP)
        is_told |= is_main and not (word != root and choices.tops[word])
        endings[word] -= _FOR_TRUTH * (is_told and word < last_doubt)


@kernel
def find_cut(opening: Opening, room: Room, endings: Floats) -> int:
    """The offset of the cut: late, and at the end of a phrase if one is near. 0 if no word fits."""
    best, cut, size, reached = -10.0, 0, _ELLIPSIS_BYTES, opening.starts[0]
    for word in range(len(endings)):
        end, after = opening.ends[word], (word + 1) % len(endings)
        size, reached = size + byte_size(room.codes, reached, end), end
        fill = max(size / room.max_bytes, (end - opening.starts[0] + 1) / room.max_chars)
        if fill > 1:
            break
        score = fill + endings[word] + _FOR_PAUSE * (opening.pauses[after] > 0)
        score -= _FOR_CONTENT_WORD * opening.closed[word] + opening.bound[after]
        score -= _FOR_QUOTATION * (opening.flags[word] & opening.flags[after] & IN_QUOTES > 0)
        if score > best:
            best, cut = score, end
    return int(cut)
