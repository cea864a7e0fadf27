"""Chooses among the headlines that the search found, each with the names and keywords that fit after it."""

from stream_app.features.topic.term_weights import COUNT, is_name
from stream_app.headlines.phrases.clauses import MAIN_VERB
from stream_app.headlines.phrases.cuts import NEVER
from stream_app.headlines.phrases.search import COLUMN, LENGTHS, PARENT, SCORE, SIZE
from stream_app.headlines.phrases.totals import LEFT, RIGHT, WORTH, joint
from stream_app.headlines.phrases.words import (
    ASIDE,
    ATTACHED,
    BROKEN,
    FLAGS,
    FROM,
    GAP,
    ROLE,
    STAGE,
    TERM,
    TIGHT,
    TO,
    WORD,
)
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel_helper
from stream_app.text.analysis import HAS_DIGIT, SHORTENED
from stream_app.text.language.grammar import LINK, PLAIN, VERB

MOST_TAGS = 3
CANDIDATES = 10

_FIRST, _END, _SIZE, _WORTH = range(4)
_LEAST_WORTH = 0.07


@kernel_helper
def _shares_stem(table: Ints, stems: Hashes, first: int, end: int, other: int, other_end: int) -> bool:
    for column in range(first, end):
        for kept in range(other, other_end):
            if stems[table[TERM, column]] == stems[table[TERM, kept]]:
                return True
    return False


@kernel_helper
def _next_name(table: Ints, joined: Ints, first: int) -> tuple[int, bool]:
    """The end of the collocation that starts here, and whether it could be a name or a noun."""
    is_noun = not (table[FLAGS, first] & HAS_DIGIT or table[GAP, first] & (ATTACHED | TIGHT))
    is_noun = is_noun and table[ROLE, first] == PLAIN and not table[STAGE, first] & MAIN_VERB
    end = first + 1
    while table[WORD, end] > 0 and table[WORD, end - 1] >= 0 and joined[table[WORD, end]]:
        is_noun = is_noun and table[ROLE, end] in (PLAIN, LINK) and not table[GAP, end] & BROKEN
        end += 1
    is_cut = table[GAP, end] & TIGHT or (table[GAP, end] & ATTACHED and table[ROLE, end] == VERB)
    return end, bool(is_noun and not (is_cut or table[ASIDE, first]))


@kernel_helper
def list_tags(
    table: Ints,
    totals: Floats,
    term_flags: Ints,
    topic: Floats,
    stats: Ints,
    joined: Ints,
    letter: int,
    comma: int,
    tags: Floats,
) -> int:
    """Names, and words that the text repeats, by falling worth for their size."""
    count, end = 0, 1
    while end < table.shape[1] - 1:
        first = end
        end, is_noun = _next_name(table, joined, first)
        term, size = table[TERM, first], totals[RIGHT, end - 1] - totals[LEFT, first] + comma
        worth, length = totals[WORTH, end] - totals[WORTH, first], table[TO, end - 1] - table[FROM, first]
        # The shorter a word, the more uses it takes to be more than "part" or "day".
        is_key = is_name(stats, term) or stats[COUNT, term] > (1 if size > 8 * letter else 2)
        is_key = is_key and (end - first > 1 or not term_flags[term] & SHORTENED)
        if is_noun and is_key and topic[term] and length > 1 and worth > _LEAST_WORTH:
            place, count, density = count, min(CANDIDATES, count + 1), worth / (size + 5 * letter)
            while place and density > tags[place - 1, _WORTH] / (tags[place - 1, _SIZE] + 5 * letter):
                for field in range(4):
                    tags[place, field] = tags[place - 1, field]
                place -= 1
            tags[place, _FIRST], tags[place, _END] = first, end
            tags[place, _SIZE], tags[place, _WORTH] = size, worth
    return count


@kernel_helper
def choose(
    table: Ints, stems: Hashes, nodes: Floats, tags: Floats, room: int, bar: int, spans: Ints
) -> tuple[int, int]:
    """`spans[0]` gets the best one's runs, last first, then its tags. Returns the runs and the total."""
    best, best_runs, best_count = -NEVER, 0, 0
    for length in range(LENGTHS):
        node, count, score = length, 0, nodes[length, SCORE]
        spare = (1 - nodes[length, SIZE]) * room - bar
        while nodes[length, COLUMN] and (node or not count):
            opened = int(nodes[node, PARENT])
            spans[1, count, 0], spans[1, count, 1] = nodes[opened, COLUMN], nodes[node, COLUMN]
            node, count = int(nodes[opened, PARENT]), count + 1
        runs = count
        for tag in range(len(tags) if runs else 0):
            first, end = int(tags[tag, _FIRST]), int(tags[tag, _END])
            is_new = tags[tag, _SIZE] <= spare + 1e-6 and count < runs + MOST_TAGS
            for span in range(count):
                is_new = is_new and not _shares_stem(
                    table, stems, first, end, spans[1, span, 0], spans[1, span, 1]
                )
            if is_new:
                spans[1, count, 0], spans[1, count, 1] = first, end
                spare, score, count = (
                    spare - tags[tag, _SIZE],
                    score + tags[tag, _WORTH] - _LEAST_WORTH / 2,
                    count + 1,
                )
        if runs and score > best:
            best, best_runs, best_count = score, runs, count
            for span in range(count):
                spans[0, span, 0], spans[0, span, 1] = spans[1, span, 0], spans[1, span, 1]
    return best_runs, best_count


@kernel_helper
def to_pieces(table: Ints, spans: Ints, runs: int, count: int, pieces: Ints) -> int:
    """A row for each stretch of the source: two characters or zeros to put first, its start and its end."""
    size = 0
    for span in range(count):
        place = runs - 1 - span if span < runs else span
        first, end = spans[place, 0], spans[place, 1]
        for column in range(first, end):
            if column == first or table[GAP, column] & BROKEN:
                pieces[size, 0], pieces[size, 1] = joint(table, column)
                pieces[size, 2] = table[FROM, column]
                size += 1
            pieces[size - 1, 3] = table[TO, column]
    return size
