"""The few sentences of a document that are kept for its story's summary."""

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
    KIND,
    MAX_NEEDED_DISTANCE,
    NEEDS,
    NUMBER,
    START,
    TOKENS_END,
    Signature,
)
from stream_app.stories.state.records import Content

# A table of passages has the columns of a table of sentences, and these.
TEXT_END, POSITION = COLUMNS, COLUMNS + 1  # POSITION counts the eligible sentences before this one
PASSAGE_COLUMNS = COLUMNS + 2

_OPENING_SENTENCES, _OPENING_CHARS = 7, 900
_NEW_SENTENCES = 3


def make_content(signature: Signature, vector: bytes, new_rows: Ints) -> Content:
    """Keeps the headline, the opening, the document's own summary and the first of its new sentences."""
    sentences = as_table(signature.sentences, COLUMNS)
    table, tokens = _select(sentences, as_keys(signature.tokens), new_rows)
    texts = [signature.text[start:end].encode() for start, end in table[:, : END + 1].tolist()]
    texts[0] = signature.headline.encode()
    table[:, TEXT_END] = np.cumsum([len(text) for text in texts])
    return Content(
        signature.script,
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
    for distance in range(min(row - 1, MAX_NEEDED_DISTANCE)):
        if sentences[row, NEEDS] >> distance & 1:
            kept[row - distance - 1] = 1


@kernel
def _select(sentences: Ints, tokens: Keys, new_rows: Ints) -> tuple[Ints, Keys]:
    kept, positions = np.zeros(len(sentences), np.int32), np.zeros(len(sentences), np.int32)
    kept[0] = 1
    position = chars = 0
    for row in range(1, len(sentences)):
        positions[row] = position
        is_opening = position < _OPENING_SENTENCES and chars < _OPENING_CHARS
        if sentences[row, FLAGS] & CHOSEN or (sentences[row, FLAGS] & ELIGIBLE and is_opening):
            _keep(sentences, row, kept)
        if sentences[row, FLAGS] & ELIGIBLE:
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

    table, kept_tokens = np.zeros((len(kept), PASSAGE_COLUMNS), np.int32), np.empty(len(tokens), np.uint32)
    numbers = np.zeros(len(sentences), np.int32)
    count = size = 0
    for row in range(len(sentences)):
        if kept[row]:
            for column in range(START, COLUMNS):
                table[count, column] = sentences[row, column]
            for place in range(sentences[row - 1, TOKENS_END] if row else 0, sentences[row, TOKENS_END]):
                kept_tokens[size] = tokens[place]
                size += 1
            numbers[row], needs = count, 0
            for distance in range(min(row - 1, MAX_NEEDED_DISTANCE)):
                if sentences[row, NEEDS] >> distance & 1 and kept[row - distance - 1]:
                    needs |= 1 << count - numbers[row - distance - 1] - 1
            table[count, TOKENS_END], table[count, NEEDS], table[count, POSITION] = (
                size,
                needs,
                positions[row],
            )
            count += 1
    return table[:count], kept_tokens[:size]
