"""The shipped weights: one network for all languages, and word vectors for each group of related ones."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Hashes, kernel
from stream_app.jit.hash_table import HashTable, add, new_table
from stream_app.jit.products import Shorts, packed

FOLDER = Path(__file__).with_name("weights")
GROUPS = {
    **dict.fromkeys(("es", "fr", "it", "pt", "ro"), "romance"),
    **dict.fromkeys(("de", "nl", "no", "sv"), "germanic"),
    **dict.fromkeys(("ru", "uk"), "east-slavic"),
    **{code: code for code in ("ar", "el", "en", "fa", "fi", "he", "hi", "hr", "ja", "ko", "tr", "vi", "zh")},
}
WIDTH, STATE, ROLE = 48, 64, 48  # of a word's vector, of an LSTM's state, and of a word as head or dependent
REACH = 8  # Heads further off than this share one weight for their distance.
UNIT = 1 / 24  # of the whole numbers in a word's vector


class Vocabulary(NamedTuple):
    table: HashTable
    vectors: NDArray[np.int8]  # a row for each key
    sharpness: float  # a factor on scores, so that their probabilities are as often right as they say


class Network(NamedTuple):
    """Each matrix has a row for each input, and then one of biases. An LSTM has one for each direction."""

    lower: Shorts
    upper: Shorts
    readout: Shorts  # from the upper states: four roles, the weights of distances, and tags
    relations: Shorts
    pause: Shorts  # from the lower states, of which only the forward one counts
    window: Shorts  # tags, from the vectors of a word and its two neighbours


@cache
def load_network() -> Network:
    with np.load(FOLDER / "network.npz") as file:
        return Network(*(packed(file[name]) for name in Network._fields))


@cache
def load_vocabulary(group: str) -> Vocabulary:
    with np.load(FOLDER / f"{group}.npz") as file:
        keys, vectors, sharpness = file["keys"].astype(np.uint64), file["vectors"], float(file["sharpness"])
    table = new_table(len(keys))
    _index(table, keys)
    return Vocabulary(table, vectors, sharpness)


@kernel
def _index(table: HashTable, keys: Hashes) -> None:
    for row in range(len(keys)):
        add(table, keys[row], row)
