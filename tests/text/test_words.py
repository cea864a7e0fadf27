"""All sample texts are fiction, written by a model."""

import unicodedata

import pytest

from stream_app.text import analysis
from stream_app.text.analyzer import analyze
from stream_app.text.words.terms import spellings


def words(source, flag=None):
    text = analyze(source)
    spans = zip(text.word_starts, text.word_ends, text.word_flags, strict=True)
    return [source[start:end] for start, end, flags in spans if flag is None or flags & flag]


def flagged_terms(source, flag):
    text = analyze(source)
    return [word for word, flags in zip(spellings(text), text.term_flags, strict=True) if flags & flag]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Ford's well-known van didn't cost 3.5m", "Ford s well known van didn't cost 3.5m"),
        ("l'avion d'O'Neill, U.S.", "l avion d O'Neill U.S"),
        ("किसानों की नई योजना", "किसानों की नई योजना"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("צה\"ל וג'ירפה בבית־ספר", "צה\"ל וג'ירפה בבית ספר"),
        ("об'єкт col·legi", "об'єкт col·legi"),
        ("😀𠮷 東京に行く", "𠮷 東京 に 行く"),
        ("我们喜欢iPhone手机，2024年", "我们 喜欢 iPhone 手机 2024 年"),
        ("ฉันรักแมว", "ฉัน รัก แมว"),
        ("ខ្ញុំស្រលាញ់អ្នក", "ខ្ញុំ ស្រលាញ់ អ្នក"),
    ],
)
def test_words(source, expected):
    assert words(source) == expected.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("İzmir", "izmir"),
        ("Ｔｏｋｙｏ２０", "tokyo20"),
        ("ｶﾞｽ", "ガス"),
        ("كَتَبَ", "كتـــب"),
        ("שָׁלוֹם", "שלום"),
        ("har\u00adbour\u200e", "harbour"),
        ("東\u200e京", "東京"),
        ("didn’t", "didn't"),
        ("٢٠٢٤", "2024"),
        *(
            (word, unicodedata.normalize("NFD", word))
            for word in ["Việt", "한국어", "İzmir", "ガラス", "ёлка"]
        ),
    ],
)
def test_forms_of_a_word_are_one_term(one, other):
    text = analyze(f"{one} {other}")
    assert text.terms.tolist() == [0, 0]
    assert spellings(analyze(one)) == spellings(analyze(other))


@pytest.mark.parametrize("source", ["resume résumé", "że ze", "ab ba", "काम कम", "US U.S", "ḿa má"])
def test_different_words_are_different_terms(source):
    assert analyze(source).terms.tolist() == [0, 1]


def test_hashes_never_change():
    """Stored models hold them."""
    assert analyze("a b c").term_hashes.tolist() == [
        5553263442681978956,
        810608521742764277,
        15692562798552004631,
    ]


def test_the_title_shares_terms_and_adds_its_own_last():
    text = analyze("Ferry leaves port", "Port FERRY Delayed")
    assert text.title_terms.tolist() == [2, 0, 3]
    assert [spellings(text)[term] for term in (0, 3)] == ["ferry", "delayed"]


def test_word_flags():
    source = 'The NATO ship, a well-known "old tub" (built 1950) sank'
    assert words(source, analysis.CAPITALIZED) == ["The", "NATO"]
    assert words(source, analysis.ALL_CAPITALS) == ["NATO"]
    assert words(source, analysis.HAS_DIGIT) == ["1950"]
    assert words(source, analysis.IN_QUOTES) == ["old", "tub"]
    assert words(source, analysis.IN_BRACKETS) == ["built", "1950"]
    assert words(source, analysis.AFTER_PAUSE) == ["a", "old", "built", "sank"]
    assert words(source, analysis.GLUED) == ["known"]


def test_an_unclosed_quote_marks_nothing():
    assert words('He said "wait and\n\nthe 5" nail bent', analysis.IN_QUOTES) == []


def test_term_flags():
    source = "The WHO didn't go to the world fair, and she never will."
    assert flagged_terms(source, analysis.NEGATION) == ["didnt", "never"]
    assert flagged_terms(source, analysis.CLOSED_CLASS) == ["the", "to", "and", "will"]
    assert not {"who", "world", "fair"} & set(flagged_terms(source, analysis.FUNCTION_WORD))


@pytest.mark.parametrize(
    ("source", "script", "language"),
    [
        ("The boat is in the port and it will not leave.", "Latn", "en"),
        ("Le bateau est dans le port et il ne partira pas.", "Latn", "fr"),
        ("O barco está no porto e não vai sair com a chuva.", "Latn", "pt"),
        ("Kapal itu ada di pelabuhan dan tidak akan pergi karena hujan.", "Latn", "id"),
        ("Zorblat krindle vopt", "Latn", ""),
        ("Лодка была в порту, но она уже ушла.", "Cyrl", "ru"),
        ("Човен був у порту, але він вже пішов.", "Cyrl", "uk"),
        ("قایق در بندر است و آن را دیدیم.", "Arab", "fa"),
        ("הסירה של Google נמצאת בנמל.", "Hebr", "he"),
        ("船已经到了Harbor港口。", "Hani", "zh"),
        ("船が港に着いた。", "Jpan", "ja"),
        ("배가 港口에 도착했다.", "Kore", "ko"),
        ("ދޯނި އައީ", "Thaa", ""),
        ("12 34", "Zyyy", ""),
    ],
)
def test_script_and_language(source, script, language):
    text = analyze(source)
    assert (text.script, text.language) == (script, language)
