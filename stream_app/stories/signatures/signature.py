"""The signature: all that the story stage knows of a document."""

import msgspec

from stream_app.errors import UserError

FORMAT = 1

# A token is a content word: the hash of its stem, with its kind in the two lowest bits.
WORD, NAME, NUMBER, NEGATION = range(4)
KIND = 3
STEM = 0xFFFFFFFF ^ KIND
DATE = 4  # This bit of the stem is set in a month or a year, and in nothing else.

# A feature is a hash, with a weight in the lowest byte. The bit above that byte marks a pair of words.
WEIGHT = 0xFF
PAIR = 0x100
FEATURE = 0xFFFFFFFF ^ WEIGHT

# The columns of a table of sentences. Row 0 is the headline. A row's tokens follow those of the row before.
# NEEDS has bit REACH + n set if the sentence must come with the one n rows after it, or -n rows before.
# HASH is of its letters and digits, which are the same whatever language or words are found in them.
START, END, TOKENS_END, FLAGS, WORDS, CHARS, NEEDS, HASH = range(8)
COLUMNS = 8
REACH = 22  # Bit 30 is the last, so a sentence can need one up to 8 rows after it.

# The flags of a row.
PROSE = 1  # not a heading, caption or notice
ELIGIBLE = 2  # may be in a summary
CHOSEN = 4  # is in the document's own summary
UNFINISHED = 8  # ends without a stop, perhaps in the middle of a word
TITLE = 16  # the headline is the document's own title
LEAD = 32  # says what happened
PROVISIONAL = 64  # is a forecast, or says how things stand for now

EMBEDDING_SCALE = 300  # the length of an embedding, whose components are signed bytes


class Signature(msgspec.Struct, array_like=True, frozen=True, kw_only=True):
    """Arrays are little-endian 32-bit numbers. Times are seconds since 1970."""

    format: int = FORMAT
    id: bytes  # as JSON, which keeps 7 and "7" apart
    scope: str  # Documents of different scopes never share a story.
    digest: int  # of the title and the text
    time: float | None
    received: float | None  # the record's timestamp, which tells a replay from a document sent again
    language: str  # ISO 639-1, or the script where the language is unknown
    script: str
    source: str | None
    url: str | None
    watchlist: tuple[str, ...]  # the entries that it hit
    lists: tuple[str, ...]  # the lists that those are in
    headline: str
    text: str  # as far as `sentences` go
    sentences: bytes
    tokens: bytes
    features: bytes
    main_names: bytes  # the stems of the names that the document is about
    sketch: bytes  # the smallest hashes of its runs of three words, in order
    embedding: bytes = b""

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @staticmethod
    def decode(value: bytes) -> "Signature":
        try:
            signature = _DECODER.decode(value)
        except msgspec.DecodeError as error:
            raise UserError(f"not a story signature of format {FORMAT}: {error}") from None
        if signature.format != FORMAT:
            raise UserError(f"a story signature has format {signature.format}; this release reads {FORMAT}")
        return signature


_DECODER = msgspec.msgpack.Decoder(Signature)
