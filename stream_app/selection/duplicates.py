"""Groups sentences that say the same. A summary holds one sentence of a group at most."""

import numpy as np

from stream_app.features.bags import Bags
from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.text.analysis import (
    BOILERPLATE,
    FUNCTION_WORD,
    HAS_DIGIT,
    NOT_STORY,
    REPEATS_TITLE,
    TextArrays,
)

EXCLUDED = -1  # in place of a group, for a sentence that may not be chosen

# Two sentences say the same if they share this much of the shorter one's word pairs, and at least so many.
SAME_SHARE, SAME_PAIRS = 0.6, 4
# A sentence retells another that has this share of its content words, and at least so many.
_RETOLD_SHARE, _RETOLD_WORDS = 0.6, 4
_COMPARED = 16  # Retellings are of the opening, so only the first sentences are compared with the rest.
_FNV_PRIME = np.uint64(0x100000001B3)


@kernel
def group_candidates(text: TextArrays) -> Ints:
    """Group equal sentences. Exclude titles, boilerplate and wordless ones, unless nothing else is left."""
    groups, flags = group_equal(text), text.sentence_flags
    faults, fewest_faults = np.zeros(len(flags), np.int32), 3
    for sentence in range(len(flags)):
        if text.first_words[sentence] == text.first_words[sentence + 1]:
            faults[sentence] = 3
        elif flags[sentence] & (BOILERPLATE | REPEATS_TITLE):
            faults[sentence] = 2 if flags[sentence] & BOILERPLATE else 1
        fewest_faults = min(fewest_faults, faults[sentence])
    for sentence in range(len(flags)):
        if faults[sentence] > fewest_faults:
            groups[sentence] = EXCLUDED
    return groups


@kernel_helper
def group_equal(text: TextArrays) -> Ints:
    """For each sentence, the first one with the same words."""
    groups, table = np.empty(len(text.sentence_flags), np.int32), new_table(len(text.sentence_flags))
    for sentence in range(len(groups)):
        digest = np.uint64(0)
        for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
            digest = (digest ^ (digest >> np.uint64(29)) ^ text.term_hashes[text.terms[word]]) * _FNV_PRIME
        groups[sentence] = add(table, digest, sentence)
    return groups


@kernel_helper
def group_near_duplicates(flags: Ints, pairs: Bags) -> Ints:
    """A pair counts only towards the first sentence that holds it, which keeps this linear."""
    groups, shared = np.zeros(len(flags), np.int32), np.zeros(len(flags) + 1, np.int32)
    holders = np.zeros(len(pairs.frequency), np.int32)  # a sentence's number plus one
    for sentence in range(len(flags)):
        groups[sentence] = sentence
        first, last = pairs.starts[sentence], pairs.starts[sentence + 1]
        for entry in range(first, last):
            holder = holders[pairs.items[entry]]
            if holder:
                shared[holder] += 1
                size = min(last - first, pairs.starts[holder] - pairs.starts[holder - 1])
                if shared[holder] >= max(SAME_PAIRS, SAME_SHARE * size):
                    groups[sentence] = groups[holder - 1]
            elif not flags[sentence] & (BOILERPLATE | REPEATS_TITLE):
                holders[pairs.items[entry]] = sentence + 1
        for entry in range(first, last):
            shared[holders[pairs.items[entry]]] = 0
    return groups


@kernel_helper
def merge_paraphrases(text: TextArrays, groups: Ints) -> None:
    """Put a sentence that retells an earlier one in other words into that one's group."""
    stems = text.stems
    holders, seen_in = np.zeros(len(stems), np.int32), np.full(len(stems), -1, np.int32)
    opening, shared, count = np.empty(_COMPARED, np.int32), np.empty(_COMPARED, np.int32), 0
    for sentence in range(len(groups)):
        if text.sentence_flags[sentence] & (NOT_STORY | REPEATS_TITLE):
            continue
        size = 0
        for place in range(_COMPARED):
            shared[place] = 0
        for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
            stem = stems[text.terms[word]]
            if not text.term_flags[text.terms[word]] & FUNCTION_WORD and seen_in[stem] != sentence:
                # A new figure is news, however familiar the words around it.
                seen_in[stem], size = (
                    sentence,
                    size + 1 + (text.word_flags[word] & HAS_DIGIT != 0 and not holders[stem]),
                )
                for place in range(_COMPARED):
                    shared[place] += holders[stem] >> place & 1
                holders[stem] |= (count < _COMPARED) << count
        for place in range(count - 1, -1, -1):
            if shared[place] >= max(_RETOLD_WORDS, _RETOLD_SHARE * size):
                groups[sentence] = groups[opening[place]]
        if count < _COMPARED:
            opening[count], count = sentence, count + 1
