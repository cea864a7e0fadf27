"""Parts of speech from each word and its two neighbours: less exact than the parser's, and much faster."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.jit.products import Shorts, Singles
from stream_app.text.analysis import AnalyzedText
from stream_app.text.syntax.features import feature_keys
from stream_app.text.syntax.labels import TAGS
from stream_app.text.syntax.network import apply, embed, softmax
from stream_app.text.syntax.weights import GROUPS, WIDTH, Vocabulary, load_network, load_vocabulary

_TAGS = len(TAGS)


def tag_chances(text: AnalyzedText, words: Ints, gaps: Ints) -> Singles | None:
    """A row for each word, with the probability of each of `TAGS`. None for a language that is not known.

    The words and gaps come from `running_words`, for one sentence or a part of one.
    """
    if text.language not in GROUPS:
        return None
    window = load_network().window
    chances = np.empty((len(words), window.shape[1]), np.float32)
    keys = feature_keys(text, words, gaps, text.language)
    _tag(window, load_vocabulary(GROUPS[text.language]), keys, chances)
    return chances[:, : len(TAGS)]


@kernel
def _tag(window: Shorts, vocabulary: Vocabulary, keys: Hashes, chances: Singles) -> None:
    vectors, rows = np.zeros((len(keys) + 2, WIDTH), np.float32), np.zeros((len(keys), 3 * WIDTH), np.float32)
    embed(vocabulary, keys, vectors[1:])
    for word in range(len(keys)):
        for i in range(3 * WIDTH):
            rows[word, i] = vectors[word + i // WIDTH, i % WIDTH]
    apply(rows, window, chances)
    for word in range(len(keys)):
        softmax(chances[word][:_TAGS], vocabulary.sharpness)
