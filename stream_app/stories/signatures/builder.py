"""Makes a document's signature from its analysis and its summary."""

from collections.abc import Callable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.messages.codecs import exact_json
from stream_app.messages.dates import read_date
from stream_app.messages.field_map import follow
from stream_app.messages.summary import SummaryMessage
from stream_app.pipeline import Summarized
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.units import Units, find_units
from stream_app.stories.signatures.features import read_features, read_sketch, read_tokens
from stream_app.stories.signatures.signature import (
    CHARS,
    CHOSEN,
    COLUMNS,
    ELIGIBLE,
    EMBEDDING_SCALE,
    END,
    FLAGS,
    LEAD,
    NEEDS,
    PROSE,
    REACH,
    START,
    TITLE,
    UNFINISHED,
    WORDS,
    Signature,
)
from stream_app.stories.signatures.terms import describe_terms
from stream_app.text.analysis import ENDS_WITH_STOP, NOT_STORY, AnalyzedText
from stream_app.text.analyzer import analyze
from stream_app.text.truncation import collapse

Encoder = Callable[[str], NDArray[np.float32]]

# These keep a signature far below the size of a Kafka record.
MAX_SENTENCES, MAX_CHARS = 300, 30_000
_MAX_SOURCE_CHARS, _MAX_URL_CHARS, _MAX_WATCHLIST_HITS = 200, 2_000, 100
_MAX_NAME_BYTES = 500
_EMBEDDED_CHARS = 400
_FEWEST_WORDS = 4


def make_signature(
    summarized: Summarized,
    received: float | None = None,
    encoder: Encoder | None = None,
    scope_path: str | None = None,
) -> Signature:
    """`received` is the record's timestamp in seconds. `scope_path` names a field of the summary."""
    text, summary = summarized.analyzed.text, summarized.message
    count = max(1, int(text.sentence_ends[:MAX_SENTENCES].searchsorted(MAX_CHARS, "right")))
    flags, first_words = text.sentence_flags[:count], text.first_words[: count + 1]
    terms, title = describe_terms(text), collapse(text.title)
    # A story needs a headline even where `summary_only` has written none.
    headline = summary["headline"] or title or collapse(summary["sentences"][0]["text"])
    table = _sentence_table(summarized, count)
    table[0, FLAGS] = TITLE * title.startswith(headline)  # A site's name may have been cut off.
    headline_terms = text.title_terms if headline == title else _terms_of(headline, text)
    tokens = read_tokens(text.arrays, terms, headline_terms, table)
    features, main_names = read_features(terms, text.title_terms, text.terms, first_words, flags)
    digest = blake2b(f"{text.title}\0{text.source}".encode(), digest_size=8).digest()
    url = summary.get("url")
    return Signature(
        id=exact_json.dumps(summary["id"]),
        scope=as_name(follow(summary, scope_path)) if scope_path else "",
        digest=int.from_bytes(digest),
        time=_time(summary, received),
        received=received,
        language=text.language or text.script,
        script=text.script,
        source=summary.get("source", "")[:_MAX_SOURCE_CHARS] or None,
        url=url if url and len(url) <= _MAX_URL_CHARS else None,
        watchlist=tuple(summary.get("watchlist", ())[:_MAX_WATCHLIST_HITS]),
        lists=tuple(summary.get("lists", ())[:_MAX_WATCHLIST_HITS]),
        headline=headline[:MAX_CHARS],
        text=text.source[: table.item(count, END)],
        sentences=table.tobytes(),
        tokens=tokens.tobytes(),
        features=features.tobytes(),
        main_names=main_names.tobytes(),
        sketch=read_sketch(text.term_hashes, text.terms, first_words, flags).tobytes(),
        embedding=_embed(text, encoder) if encoder else b"",
    )


def as_name(value: object) -> str:
    """A field's value as a short string. No value is the empty one."""
    if value is None:
        return ""
    name = value.encode(errors="replace") if isinstance(value, str) else exact_json.dumps(value)
    return name.decode() if len(name) <= _MAX_NAME_BYTES else blake2b(name, digest_size=16).hexdigest()


def _time(summary: SummaryMessage, received: float | None) -> float | None:
    if (published := read_date(summary.get("published"))) is None:
        return received
    # Nothing is published after it was received, so such a date is a mistake or an embargo.
    return published if received is None else min(published, received)


def _sentence_table(summarized: Summarized, count: int) -> Ints:
    analyzed, extract = summarized.analyzed, summarized.extract
    text, table = analyzed.text, np.zeros((count + 1, COLUMNS), np.int32)
    rows = table[1:]
    _describe_sentences(text.codes, text.story_starts, text.sentence_ends, text.sentence_flags, rows)
    # The rules for summaries that stand alone hold for stories whatever the model.
    if units := extract.units or find_units(analyzed.table):
        _apply_units(units, rows)
        for sentence in () if extract.truncated else extract.indexes:
            if sentence < count:
                rows[sentence, FLAGS] |= CHOSEN
    return table


@kernel
def _describe_sentences(codes: Ints, starts: Ints, ends: Ints, flags: Ints, rows: Ints) -> None:
    for sentence in range(len(rows)):
        row, last = rows[sentence], ends[sentence] - 1
        row[START], row[END] = starts[sentence], min(ends[sentence], starts[sentence] + MAX_CHARS)
        trails_off = codes[last] == ord("…") or (last > 0 and codes[last] == codes[last - 1] == ord("."))
        row[FLAGS] = PROSE * (flags[sentence] & NOT_STORY == 0)
        row[FLAGS] |= UNFINISHED * (trails_off or not flags[sentence] & ENDS_WITH_STOP)


@kernel
def _apply_units(units: Units, rows: Ints) -> None:
    """Marks the sentences that a story's summary may use, and the others that each must come with."""
    for sentence in range(len(rows)):
        row, is_eligible = rows[sentence], units.groups[sentence] != EXCLUDED
        row[WORDS], row[CHARS] = units.words[sentence], units.chars[sentence]
        # A stub such as "More video..." must not open a summary of several documents.
        is_eligible &= len(rows) == 1 or row[WORDS] >= _FEWEST_WORDS or not row[FLAGS] & UNFINISHED
        for member in units.rows[sentence, 1 : units.sizes[sentence] * is_eligible]:
            bit = REACH + member - sentence
            if 0 <= bit <= 30 and member < len(rows):
                row[NEEDS] |= 1 << bit
            else:
                is_eligible = False
        row[FLAGS] |= ELIGIBLE * is_eligible | LEAD * (is_eligible and sentence == units.lead)


def _terms_of(headline: str, text: AnalyzedText) -> Ints:
    """The headline's words, as terms of the text that it was written from."""
    if not headline.strip():
        return np.zeros(0, np.int32)
    words = analyze(headline)
    return _find_terms(words.term_hashes, words.terms, text.term_hashes)


@kernel
def _find_terms(hashes: Hashes, words: Ints, known: Hashes) -> Ints:
    found, count = np.empty(len(words), np.int32), 0
    for word in words:
        for term in range(len(known)):
            if known[term] == hashes[word]:
                found[count] = term
                count += 1
                break
    return found[:count]


def _embed(text: AnalyzedText, encoder: Encoder) -> bytes:
    vector = encoder(f"{text.title[:_EMBEDDED_CHARS]}\n{text.source[:_EMBEDDED_CHARS]}".strip())
    scaled = np.rint(vector * (EMBEDDING_SCALE / (np.linalg.norm(vector) or 1)))
    return bytes(scaled.clip(-127, 127).astype(np.int8))
