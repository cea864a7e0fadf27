"""What is kept of a document, and how it is written to a compacted changelog.

Stories and indexes are not written: they follow from the documents. So one record decides all that a
document changed, and a changelog that was cut off anywhere is a state that the engine could have been in.
"""

from hashlib import blake2b

import msgspec

from stream_app.errors import UserError

FORMAT = 1

# A key and its value. No value is a tombstone.
Change = tuple[bytes, bytes | None]

_DOCUMENT, _SAMPLE = b"d", b"s"
_HEADER = bytes([FORMAT])


class Content(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What a story is matched and summarized by. Only some of its documents keep this."""

    script: str
    vector: bytes
    embedding: bytes
    main_names: bytes
    sentence_count: int = 0
    passages: bytes = b""  # a table, as summary/passages.py describes
    tokens: bytes = b""
    text: bytes = b""  # of the passages, in UTF-8


class Progress(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """Where the stream stood after a document."""

    sequence: int = 0
    samples: int = 0  # how many documents have been counted for document frequencies
    clock: float | None = None
    first_clock: float | None = None
    recent_times: bytes = b""


class StoredDocument(msgspec.Struct, array_like=True, eq=False, gc=False, kw_only=True):
    id: bytes
    scope: str
    story: str
    progress: Progress
    digests: tuple[int, ...]  # of its versions, the current one first
    time: float | None  # Without a date of its own, that of the last document to have one.
    is_dated: bool
    received: float | None
    language: str
    source: str | None
    url: str | None
    watchlist: tuple[str, ...]
    lists: tuple[str, ...]
    copy_of: bytes | None
    merged: tuple[str, ...]  # the stories that it merged into this one
    merged_before: tuple[str, ...]  # those that its earlier versions did
    new: bytes  # the rows of its sentences that were new
    facts: bytes  # those that it was first to tell
    subject: bytes  # the tokens of its headline
    sketch: bytes
    content: Content | None


class Sample(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """One document's part in the document frequencies."""

    number: int
    language: str
    features: bytes
    edge_sentences: tuple[int, ...]


_DOCUMENTS, _SAMPLES = msgspec.msgpack.Decoder(StoredDocument), msgspec.msgpack.Decoder(Sample)
_encode = msgspec.msgpack.Encoder().encode


def scoped_id(scope: str, document_id: bytes) -> bytes:
    return b"%b\0%b" % (document_id, scope.encode()) if scope else document_id


def document_key(document: StoredDocument) -> bytes:
    return _DOCUMENT + blake2b(scoped_id(document.scope, document.id), digest_size=16).digest()


def document_change(document: StoredDocument) -> Change:
    return document_key(document), _HEADER + _encode(document)


def sample_change(sample: Sample, slot: int) -> Change:
    return _SAMPLE + slot.to_bytes(4), _HEADER + _encode(sample)


class SavedState:
    """Collects a changelog's records. Only the order of those with the same key matters."""

    def __init__(self) -> None:
        self.documents: dict[bytes, StoredDocument] = {}
        self.samples: dict[bytes, Sample] = {}

    def apply(self, key: bytes, value: bytes | None) -> None:
        if value is None:
            self.documents.pop(key, None)
            self.samples.pop(key, None)
            return
        if value[:1] != _HEADER:
            found = value[0] if value else "none"
            raise UserError(f"the story changelog has format {found}; this release reads {FORMAT}")
        try:
            if key.startswith(_DOCUMENT):
                self.documents[key] = _DOCUMENTS.decode(value[1:])
            else:
                self.samples[key] = _SAMPLES.decode(value[1:])
        except msgspec.DecodeError as error:
            raise UserError(f"the story changelog has a damaged record: {error}") from None
