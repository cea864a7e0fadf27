"""From an analysed document to the sentences of its summary."""

from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats
from stream_app.summarizer.greedy import take_best
from stream_app.summarizer.model import Ranking
from stream_app.summarizer.room import Room
from stream_app.text.analysis import Text
from stream_app.text.cutting import cut

_NOTHING = np.zeros(0, np.int32)


class Piece(NamedTuple):
    sentence: int
    start: int
    end: int
    rank: int


class Extract(NamedTuple):
    pieces: list[Piece]  # in document order
    truncated: bool


def extract(text: Text, ranking: Ranking, room: Room, priorities: Floats | None = None) -> Extract:
    """Sentences with a priority go in first, and the model fills the room that is left."""
    preferred = _NOTHING if priorities is None else take_best(priorities, room.only(priorities > 0))
    chosen = preferred.tolist()
    chosen += ranking.choose(room.without(chosen) if chosen else room, preferred).tolist()
    if not chosen:
        best = room.best(ranking.scores if priorities is None else priorities)
        end = cut(text, best, room.max_words, room.max_chars - 1)
        return Extract([Piece(best, text.sentence_starts.item(best), end, 1)], truncated=True)
    starts, ends = text.sentence_starts, text.sentence_ends
    pieces = [
        Piece(index, starts.item(index), ends.item(index), rank) for rank, index in enumerate(chosen, 1)
    ]
    return Extract(sorted(pieces), truncated=False)
