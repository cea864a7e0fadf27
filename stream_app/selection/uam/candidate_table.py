"""The sentences that the search chooses among. A set of them is the bits of one integer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.uam.sentence_features import THETA, W_C, W_O, SentenceFeatures, score_sentences

Sets = NDArray[np.int64]

TABLE_SIZE = 63

# Powers of two all differ modulo 67.
_BIT_OF_REMAINDER = np.zeros(67, np.int64)
_BIT_OF_REMAINDER[[2**bit % 67 for bit in range(TABLE_SIZE)]] = range(TABLE_SIZE)

# The columns of `CandidateTable.members`.
WORDS, CHARS, OVERLAPS, NEIGHBOURS, UNIT = range(5)


class CandidateTable(NamedTuple):
    # For each member: its two costs, and the sets that it overlaps, in its paragraph, and in its unit.
    members: Sets
    gains: Floats  # what it adds to the sentences that are in the summary already
    coverage: Floats  # what it adds besides, if it is the first one chosen from its paragraph
    overlap_weight: float
    max_words: int
    max_chars: int
    max_sentences: int
    # One word and one character, as shares of an average sentence.
    word_share: float
    char_share: float


@kernel_helper
def lowest(members: int) -> int:
    return _BIT_OF_REMAINDER[np.uint64(members & -members) % np.uint64(67)]  # type: ignore[no-any-return]


@kernel_helper
def size_of(members: int) -> int:
    size = 0
    while members:
        members &= members - 1
        size += 1
    return size


@kernel_helper
def build_table(
    features: SentenceFeatures, weights: Floats, budget: RemainingBudget, sentences: Ints, taken: Ints
) -> CandidateTable:
    """A table of `sentences`, for a summary that already holds `taken`."""
    size, (scores, _) = len(sentences), score_sentences(features, weights)
    members, gains, coverage = np.zeros((size, 5), np.int64), np.zeros(size), np.zeros(size)
    holders, in_paragraph = _index(features, sentences)
    shared, covered = np.zeros(size, np.int32), 0
    for sentence in taken:
        covered |= in_paragraph[features.paragraphs[sentence]]
        overlaps = _overlapping(features, sentence, holders, weights[THETA], shared)
        while overlaps:
            gains[lowest(overlaps)] -= weights[W_O]
            overlaps &= overlaps - 1
    for member in range(size):
        sentence = sentences[member]
        members[member, WORDS], members[member, CHARS] = budget.words[sentence], budget.chars[sentence] + 1
        members[member, OVERLAPS] = _overlapping(features, sentence, holders, weights[THETA], shared)
        members[member, NEIGHBOURS] = in_paragraph[features.paragraphs[sentence]]
        for other in range(size):
            for place in range(budget.unit_sizes[sentence]):
                if budget.units[sentence, place] == sentences[other]:
                    members[member, UNIT] |= 1 << other
        gains[member] += scores[sentence]
        coverage[member] = 0.0 if covered >> member & 1 else weights[W_C]
    total = len(budget.words)
    shares = total / max(budget.words.sum(), 1), total / (budget.chars.sum() + total)
    words, chars, places = budget.max_words, budget.max_chars, min(budget.max_sentences, size)
    return CandidateTable(members, gains, coverage, weights[W_O], words, chars, places, *shares)


@kernel_helper
def _index(features: SentenceFeatures, sentences: Ints) -> tuple[Sets, Sets]:
    """The members that hold each word, and those in each paragraph."""
    holders = np.zeros(len(features.content.frequency), np.int64)
    in_paragraph = np.zeros(features.paragraphs[-1] + 1, np.int64)
    for member in range(len(sentences)):
        sentence = sentences[member]
        in_paragraph[features.paragraphs[sentence]] |= 1 << member
        for place in range(features.content.starts[sentence], features.content.starts[sentence + 1]):
            holders[features.content.items[place]] |= 1 << member
    return holders, in_paragraph


@kernel_helper
def _overlapping(features: SentenceFeatures, sentence: int, holders: Sets, theta: float, shared: Ints) -> int:
    """The members that have more than `theta` words in common with a sentence."""
    for member in range(len(shared)):
        shared[member] = 0
    overlaps = 0
    for place in range(features.content.starts[sentence], features.content.starts[sentence + 1]):
        rest = holders[features.content.items[place]]
        while rest:
            member = lowest(rest)
            shared[member] += 1
            if shared[member] > theta:
                overlaps |= 1 << member
            rest &= rest - 1
    return overlaps
