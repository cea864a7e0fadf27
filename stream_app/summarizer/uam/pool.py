"""The sentences that the search chooses among. A set of them is the bits of one integer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.compiled import Floats, Ints, step
from stream_app.summarizer.room import Room
from stream_app.summarizer.uam.traits import THETA, W_C, W_O, Traits

Sets = NDArray[np.int64]

POOL_SIZE = 63

# Powers of two all differ modulo 67.
_BIT_OF_REMAINDER = np.zeros(67, np.int64)
_BIT_OF_REMAINDER[[2**bit % 67 for bit in range(POOL_SIZE)]] = range(POOL_SIZE)

# The columns of `Pool.members`.
WORDS, CHARS, OVERLAPS, NEIGHBOURS = range(4)


class Pool(NamedTuple):
    # For each member: its two costs, the set that it overlaps, and the set in its paragraph.
    members: Sets
    worth: Floats  # what it adds to the sentences that are in the summary already
    coverage: Floats  # and what more, if it is the first of its paragraph
    overlap_weight: float
    max_words: int
    max_chars: int
    max_sentences: int
    # The share of an average sentence that a word is, and a character.
    word_share: float
    char_share: float


@step
def lowest(members: int) -> int:
    return _BIT_OF_REMAINDER[np.uint64(members & -members) % np.uint64(67)]  # type: ignore[no-any-return]


@step
def size_of(members: int) -> int:
    size = 0
    while members:
        members &= members - 1
        size += 1
    return size


@step
def build_pool(
    traits: Traits, weights: Floats, scores: Floats, room: Room, sentences: Ints, taken: Ints
) -> Pool:
    size = len(sentences)
    members, worth, coverage = np.zeros((size, 4), np.int64), np.zeros(size), np.zeros(size)
    holders, in_paragraph = _index(traits, sentences)
    shared, covered = np.zeros(size, np.int32), 0
    for sentence in taken:
        covered |= in_paragraph[traits.paragraphs[sentence]]
        overlaps = _overlapping(traits, sentence, holders, weights[THETA], shared)
        while overlaps:
            worth[lowest(overlaps)] -= weights[W_O]
            overlaps &= overlaps - 1
    for member in range(size):
        sentence = sentences[member]
        members[member, WORDS], members[member, CHARS] = room.words[sentence], room.chars[sentence] + 1
        members[member, OVERLAPS] = _overlapping(traits, sentence, holders, weights[THETA], shared)
        members[member, NEIGHBOURS] = in_paragraph[traits.paragraphs[sentence]]
        worth[member] += scores[sentence]
        coverage[member] = 0.0 if covered >> member & 1 else weights[W_C]
    word_share, char_share = _shares(room)
    places = min(room.max_sentences, size)
    return Pool(
        members, worth, coverage, weights[W_O], room.max_words, room.max_chars, places, word_share, char_share
    )


@step
def _index(traits: Traits, sentences: Ints) -> tuple[Sets, Sets]:
    """The members that hold each word, and those in each paragraph."""
    holders = np.zeros(len(traits.content.frequency), np.int64)
    in_paragraph = np.zeros(traits.paragraphs[-1] + 1, np.int64)
    for member in range(len(sentences)):
        sentence = sentences[member]
        in_paragraph[traits.paragraphs[sentence]] |= 1 << member
        for place in range(traits.content.starts[sentence], traits.content.starts[sentence + 1]):
            holders[traits.content.items[place]] |= 1 << member
    return holders, in_paragraph


@step
def _shares(room: Room) -> tuple[float, float]:
    words = chars = 0
    for sentence in range(len(room.words)):
        words += room.words[sentence]
        chars += room.chars[sentence] + 1
    return len(room.words) / max(words, 1), len(room.words) / chars


@step
def _overlapping(traits: Traits, sentence: int, holders: Sets, theta: float, shared: Ints) -> int:
    """The members that have more than `theta` words in common with a sentence."""
    for member in range(len(shared)):
        shared[member] = 0
    overlaps = 0
    for place in range(traits.content.starts[sentence], traits.content.starts[sentence + 1]):
        rest = holders[traits.content.items[place]]
        while rest:
            member = lowest(rest)
            shared[member] += 1
            if shared[member] > theta:
                overlaps |= 1 << member
            rest &= rest - 1
    return overlaps
