"""The few sentences of a document that are kept for its story's summary."""

import sys
from itertools import accumulate

import numpy as np

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.stories.arrays import Keys, as_keys, as_table
from stream_app.stories.signatures.signature import (
    CHARS,
    CHOSEN,
    COLUMNS,
    ELIGIBLE,
    END,
    FLAGS,
    HASH,
    KIND,
    LEAD,
    NEEDS,
    NUMBER,
    REACH,
    TOKENS_END,
    Signature,
)
from stream_app.stories.state.records import Content

# A table of passages has the columns of a table of sentences up to HASH, and these.
TEXT_END, POSITION = HASH, HASH + 1  # POSITION counts the eligible sentences before this one
PASSAGE_COLUMNS = HASH + 2

_OPENING_SENTENCES, _OPENING_CHARS = 6, 700
_NEW_SENTENCES = 3


def make_content(signature: Signature, vector: bytes, new_rows: Ints) -> Content:
    """Keeps the headline, the opening, the document's own summary and the first of its new sentences."""
    sentences = as_table(signature.sentences, COLUMNS)
    table, tokens = _select(sentences, as_keys(signature.tokens), new_rows)
    texts = [signature.text[start:end].encode() for start, end in table[:, : END + 1].tolist()]
    texts[0] = signature.headline.encode()
    table[:, TEXT_END] = list(accumulate(map(len, texts)))
    return Content(
        sys.intern(signature.script),
        vector,
        signature.embedding,
        signature.main_names,
        len(sentences) - 1,
        table.tobytes(),
        tokens.tobytes(),
        b"".join(texts),
    )


@kernel_helper
def _keep(sentences: Ints, row: int, kept: Ints) -> None:
    kept[row] = 1
    for bit in range(31):
        if sentences[row, NEEDS] >> bit & 1:
            kept[row + bit - REACH] = 1


@kernel
def _select(sentences: Ints, tokens: Keys, new_rows: Ints) -> tuple[Ints, Keys]:
    kept, positions = np.zeros(len(sentences), np.int32), np.zeros(len(sentences), np.int32)
    kept[0] = 1
    lead = position = chars = 0
    for row in range(len(sentences)):
        lead = row if sentences[row, FLAGS] & LEAD else lead
    for row in range(1, len(sentences)):
        # Whatever stands before the lead, such as an anecdote, ranks as the sentence after it does.
        positions[row] = position + (row < lead)
        is_opening = position < _OPENING_SENTENCES and chars < _OPENING_CHARS and row >= lead
        if sentences[row, FLAGS] & CHOSEN or (sentences[row, FLAGS] & ELIGIBLE and is_opening):
            _keep(sentences, row, kept)
        if sentences[row, FLAGS] & ELIGIBLE and row >= lead:
            position, chars = position + 1, chars + sentences[row, CHARS]
    if not position:
        kept[1] = 1
    # A changed figure must be kept wherever it stands, or the old one could not be replaced.
    room = _NEW_SENTENCES
    for row in new_rows:
        has_number = False
        for place in range(sentences[row - 1, TOKENS_END], sentences[row, TOKENS_END]):
            has_number |= tokens[place] & KIND == NUMBER
        if room and has_number and not kept[row]:
            _keep(sentences, row, kept)
            room -= 1

    return _gather(sentences, tokens, kept, positions)


@kernel_helper
def _gather(sentences: Ints, tokens: Keys, kept: Ints, positions: Ints) -> tuple[Ints, Keys]:
    numbers, count = np.zeros(len(sentences), np.int32), 0
    for row in range(len(sentences)):
        numbers[row], count = count, count + kept[row]
    table, kept_tokens = np.zeros((count, PASSAGE_COLUMNS), np.int32), np.empty(len(tokens), np.uint32)
    size = 0
    for row in range(len(sentences)):
        if kept[row]:
            passage, needs = table[numbers[row]], 0
            for column in range(HASH):
                passage[column] = sentences[row, column]
            for place in range(sentences[row - 1, TOKENS_END] if row else 0, sentences[row, TOKENS_END]):
                kept_tokens[size] = tokens[place]
                size += 1
            for bit in range(31):
                if sentences[row, NEEDS] >> bit & 1:
                    needs |= 1 << REACH + numbers[row + bit - REACH] - numbers[row]
                    # It is kept only because another sentence needs it, so it cannot be chosen alone.
                    passage[FLAGS] &= ~ELIGIBLE if not kept[row + bit - REACH] else -1
            passage[TOKENS_END], passage[NEEDS], passage[POSITION] = size, needs, positions[row]
    return table, kept_tokens[:size]
