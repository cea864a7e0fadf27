"""What holds for any string at all."""

import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app.text.analyzer import analyze
from stream_app.text.truncation import collapse, cut
from stream_app.text.words.terms import spellings

TRICKY = [
    *".!?…。।:;,-—•\"'«»“”()[]「」 \n\r\t\u00a0\u200b\u200d\u200f\u0301\ufe0f\ud800😀𠮷",
    *[
        "The",
        "Dr",
        "he",
        "U.S",
        "12",
        "Photo",
        "By",
        "東京",
        "です",
        "แมว",
        "שלום",
        "Նա",
        "한국",
        "की",
        ". ",
        "\n\n",
    ],
]
STRINGS = st.lists(st.sampled_from(TRICKY) | st.text(st.characters(), max_size=3), max_size=40).map("".join)
SOURCES = STRINGS.filter(str.strip)
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{DI}]*")


def check_layout(text):
    source = text.source
    edges = np.column_stack([text.sentence_starts, text.sentence_ends]).ravel().tolist()
    assert edges == sorted(edges)
    for end, start in zip([0, *edges[1::2]], [*edges[::2], len(source)], strict=True):
        assert INVISIBLE.fullmatch(source, end, start)
    assert (text.first_words[0], text.first_words[-1]) == (0, len(text.terms))
    for index, (start, end) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
        sentence, words = source[start:end], slice(*text.first_words[index : index + 2])
        assert sentence == sentence.strip() != ""
        assert text.budget_chars[index] == len(collapse(sentence))
        assert text.budget_words[index] >= len(sentence.split())
        assert all(text.word_starts[words] >= start)
        assert all(text.word_ends[words] <= end)


@settings(max_examples=400)
@given(SOURCES, st.none() | STRINGS)
def test_sentences_cover_the_text_in_order(source, title):
    check_layout(analyze(source, title))


@settings(max_examples=200)
@given(SOURCES, st.integers(1, 8), st.integers(1, 30))
def test_a_cut_fits_and_splits_no_grapheme(source, max_words, max_chars):
    text = analyze(source)
    for index, (start, end) in enumerate(zip(text.sentence_starts, text.sentence_ends, strict=True)):
        piece = source[start : cut(text, index, max_words, max_chars)]
        graphemes = regex.findall(r"\X", source[start:end])
        assert len(piece.split()) <= max_words
        assert len(collapse(piece)) <= max_chars
        assert piece or len(graphemes[0]) > max_chars
        assert regex.findall(r"\X", piece) == graphemes[: len(regex.findall(r"\X", piece))]
        assert cut(text, index, text.budget_words[index], text.budget_chars[index]) == end


@given(
    st.text(st.characters(categories=["Lu", "Ll", "Zs"], max_codepoint=0x1FFF), min_size=1).filter(str.strip)
)
def test_normal_forms_have_the_same_terms(source):
    composed, decomposed = (analyze(unicodedata.normalize(form, source)) for form in ("NFC", "NFD"))
    assert composed.term_hashes.tolist() == decomposed.term_hashes.tolist()
    assert len(set(spellings(composed))) == len(composed.term_hashes)


@pytest.mark.parametrize(
    "unit", ["Go. ", "a", "a,", '"a ', "(", ".", "a\n", "東", "ก", "a\u0301", "1.", "\ud800"]
)
def test_long_repetitive_input(unit):
    text = analyze(unit * 3000)
    check_layout(text)
    assert np.diff(text.first_words).max() <= 250
