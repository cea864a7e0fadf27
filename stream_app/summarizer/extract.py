"""From an analysed document to the sentences of its summary."""

from typing import NamedTuple

import numpy as np

from stream_app.compiled import Ints
from stream_app.summarizer.model import Ranking
from stream_app.summarizer.room import Room
from stream_app.text.analysis import Text
from stream_app.text.cutting import cut

NOTHING = np.zeros(0, np.int32)


class Piece(NamedTuple):
    sentence: int
    start: int
    end: int
    rank: int


class Extract(NamedTuple):
    pieces: list[Piece]  # in document order
    truncated: bool


def extract(text: Text, ranking: Ranking, room: Room, preferred: Ints = NOTHING) -> Extract:
    """`preferred` sentences, which must fit together, go in first."""
    chosen = preferred.tolist()
    chosen += ranking.choose(room.without(preferred) if chosen else room, preferred).tolist()
    if not chosen:
        return cut_to_fit(text, room.best(ranking.scores), room)
    starts, ends = text.sentence_starts, text.sentence_ends
    pieces = [Piece(index, starts.item(index), ends.item(index), rank) for rank, index in enumerate(chosen, 1)]
    return Extract(sorted(pieces), truncated=False)


def cut_to_fit(text: Text, sentence: int, room: Room) -> Extract:
    end = cut(text, sentence, room.max_words, room.max_chars - 1)
    return Extract([Piece(sentence, text.sentence_starts.item(sentence), end, 1)], truncated=True)
