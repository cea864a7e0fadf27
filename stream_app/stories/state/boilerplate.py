"""Learns outlets' headers and footers from the stream: they are the sentences that many stories share."""

from collections import Counter
from zlib import crc32

from msgspec.structs import replace

from stream_app.stories.arrays import as_table
from stream_app.stories.signatures.signature import CHOSEN, COLUMNS, ELIGIBLE, FLAGS, HASH, PROSE, Signature

_FIRST_SENTENCES, _LAST_SENTENCES, _STORIES = 3, 6, 3


def edge_sentences(signature: Signature) -> tuple[int, ...]:
    """The hashes of the sentences that stand where boilerplate does."""
    hashes = _hashes(signature)
    return tuple(dict.fromkeys(hashes[:_FIRST_SENTENCES] + hashes[-_LAST_SENTENCES:]))


def without_boilerplate(signature: Signature, counts: Counter[int]) -> Signature:
    """`counts` says in how many stories each sentence stood at a document's edge."""
    hashes = _hashes(signature)
    if counts.keys().isdisjoint(hashes):
        return signature
    rows = [row for row, key in enumerate(hashes, 1) if counts[key] >= _STORIES]
    if len(rows) in (0, len(hashes)):
        return signature
    table = as_table(signature.sentences, COLUMNS).copy()
    table[rows, FLAGS] &= ~(PROSE | ELIGIBLE | CHOSEN)
    return replace(signature, sentences=table.tobytes())


def _hashes(signature: Signature) -> list[int]:
    # One article may start a story in every scope.
    salt = crc32(signature.scope.encode()) >> 1
    hashes: list[int] = (as_table(signature.sentences, COLUMNS)[1:, HASH] ^ salt).tolist()
    return hashes
