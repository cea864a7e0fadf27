"""Turns spans of a text into the summary's string, and shortens a sentence that does not fit."""

import re
from collections.abc import Iterator
from itertools import islice

import regex

from stream_app.text.analysis import UNSPACED_WORD, AnalyzedText

_RUN = re.compile(r"\S+")
_GRAPHEME = regex.compile(r"\X")
_WINDOW = 64
_WIDE_ENDINGS = frozenset("。！？」』）｡")


def collapse(piece: str) -> str:
    is_plain = piece.isprintable() and "  " not in piece  # a space is the only printable white space
    return piece.strip() if is_plain else " ".join(piece.split())


def join(text: AnalyzedText, spans: list[tuple[int, int]]) -> str:
    return join_sentences([text.source[start:end] for start, end in spans], text.script)


def join_sentences(sentences: list[str], script: str) -> str:
    """With a space between them, except after Chinese or Japanese punctuation."""
    pieces = [collapse(sentence) for sentence in sentences]
    if script not in ("Hani", "Jpan"):
        return " ".join(pieces)
    return "".join(piece if piece[-1:] in _WIDE_ENDINGS else f"{piece} " for piece in pieces).rstrip(" ")


def cut(text: AnalyzedText, sentence: int, max_words: int, max_chars: int) -> int:
    """Where the longest opening part of a sentence ends that is within both limits.

    That is at a space or between dictionary words; failing that, at a hyphen or the like; failing that,
    between graphemes. A grapheme is cut only if not even the first fits, as a summary is never empty.
    """
    start = int(text.sentence_starts[sentence])
    end, chars = start, 0
    for words, (unit_start, unit_end) in enumerate(_units(text, sentence), 1):
        chars += (unit_start > end) + unit_end - unit_start
        if words > max_words:
            break
        if chars > max_chars:
            return end if end > start else _cut_inside(text, sentence, start + max_chars)
        end = unit_end
    return end


def grapheme_ends(text: str) -> Iterator[int]:
    """The pattern looks back over a whole run of flags at each flag, so it is given short windows."""
    start, size = 0, _WINDOW
    while start < len(text):
        graphemes = _GRAPHEME.finditer(text[start : start + size])
        ends = [start + each.end() for each in islice(graphemes, _WINDOW if size == _WINDOW else 1)]
        # A window may end inside a grapheme. It is widened if that is its only one.
        ends = [end for end in ends if end < start + size]
        yield from ends
        start, size = (ends[-1], _WINDOW) if ends else (start, 2 * size)


def _units(text: AnalyzedText, sentence: int) -> Iterator[tuple[int, int]]:
    """The spans that each count as one word against a budget."""
    word, last = text.first_words[sentence : sentence + 2].tolist()
    for run in _RUN.finditer(text.source, text.sentence_starts[sentence], text.sentence_ends[sentence]):
        start, end = run.span()
        while word + 1 < last and (following := int(text.word_starts[word + 1])) < end:
            is_unspaced = (text.word_flags[word] | text.word_flags[word + 1]) & UNSPACED_WORD
            if is_unspaced and text.word_starts[word] >= start:
                # An opening bracket goes with the next word, and other punctuation with this one.
                boundary = start + len(text.source[start:following].rstrip("([「『（【《〈“‘"))
                yield start, boundary
                start = boundary
            word += 1
        yield start, end


def _cut_inside(text: AnalyzedText, sentence: int, limit: int) -> int:
    start = int(text.sentence_starts[sentence])
    fitting = {start + end for end in grapheme_ends(text.source[start : limit + 1]) if start + end <= limit}
    word_ends = text.word_ends[text.first_words[sentence] : text.first_words[sentence + 1]]
    return max(fitting.intersection(word_ends[word_ends <= limit].tolist()) or fitting, default=limit)
