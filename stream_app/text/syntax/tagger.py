"""Parts of speech from each word and its two neighbours: less exact than the parser's, and much faster."""

from functools import cache
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.jit.products import Shorts, Singles
from stream_app.text.syntax.features import FEATURES, hash_words
from stream_app.text.syntax.labels import TAGS
from stream_app.text.syntax.network import apply, embed, softmax
from stream_app.text.syntax.weights import GROUPS, WIDTH, Vocabulary, load_network, load_vocabulary
from stream_app.text.syntax.words import mark_of

_TAGS = len(TAGS)


class Tagger(NamedTuple):
    window: Shorts
    vocabulary: Vocabulary
    language: int  # its code as a number, or 0 if the tagger does not know it


@cache
def tagger_for(language: str) -> Tagger:
    # An unknown language gets weights too, so that a kernel is compiled for one type of tagger.
    code = int.from_bytes(language.encode()) if language in GROUPS else 0
    return Tagger(load_network().window, load_vocabulary(GROUPS.get(language, "en")), code)


@kernel
def tag_chances(
    tagger: Tagger, codes: Ints, folds: Hashes, starts: Ints, ends: Ints, flags: Ints, first: int, end: int
) -> Singles:
    """A row for each of the words `first:end` of a sentence. It begins with the probabilities of `TAGS`."""
    count = end - first
    table, keys = np.zeros((2, count), np.int32), np.zeros((count, FEATURES), np.uint64)
    for row in range(count):
        table[0, row] = first + row
        for i in range(ends[first + row - 1], starts[first + row] if row else 0):
            table[1, row] |= mark_of(codes[i])
    hash_words(codes, folds, starts, ends, flags, table[0], table[1], tagger.language, keys)
    vectors, rows = np.zeros((count + 2, WIDTH), np.float32), np.zeros((count, 3 * WIDTH), np.float32)
    chances = np.zeros((count, tagger.window.shape[1]), np.float32)
    embed(tagger.vocabulary, keys, vectors[1:])
    for row in range(count):
        for part in range(3):
            for i in range(WIDTH):
                rows[row, part * WIDTH + i] = vectors[row + part, i]
    apply(rows, tagger.window, chances)
    for row in range(count):
        softmax(chances[row][:_TAGS], tagger.vocabulary.sharpness)
    return chances
