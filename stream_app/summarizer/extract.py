"""From an analysed document to the sentences of its summary."""

from typing import NamedTuple

import numpy as np

from stream_app.summarizer.model import Ranking
from stream_app.summarizer.room import EXCLUDED, Room
from stream_app.text.analysis import Text
from stream_app.text.cutting import cut


class Piece(NamedTuple):
    sentence: int
    start: int
    end: int
    rank: int


class Extract(NamedTuple):
    pieces: list[Piece]  # in document order
    truncated: bool


def extract(text: Text, ranking: Ranking, room: Room, preferred: list[int] | None = None) -> Extract:
    """Preferred sentences go in first, and the model fills the room that is left."""
    chosen, rest = room.claim(preferred) if preferred else ([], room)
    chosen += ranking.choose(rest, np.array(chosen, np.int32)).tolist()
    if not chosen:
        candidates = (sentence for sentence in preferred or () if room.originals[sentence] != EXCLUDED)
        best = next(candidates, room.best(ranking.scores))
        end = cut(text, best, room.max_words, room.max_chars - 1)
        return Extract([Piece(best, text.sentence_starts.item(best), end, 1)], truncated=True)
    starts, ends = text.sentence_starts, text.sentence_ends
    pieces = [
        Piece(index, starts.item(index), ends.item(index), rank) for rank, index in enumerate(chosen, 1)
    ]
    return Extract(sorted(pieces), truncated=False)
