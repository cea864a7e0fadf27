import pytest

from stream_app.errors import UserError
from stream_app.text.analyzer import analyze
from stream_app.text.language.lexicon import language_scripts, lexicon_of
from stream_app.text.words.stemming import TextOptions, reduce_terms


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (TextOptions(), [0, 1, 2, 3, 4, 5, 6, 7]),
        (TextOptions(stop_words="auto"), [-1, 1, -1, 3, 4, 5, 6, 7]),
        (TextOptions(stop_words="de"), [0, 1, 2, 3, 4, -1, 6, 7]),
        (TextOptions(stemming="prefix"), [0, 1, 2, 3, 3, 5, 6, 7]),
        (TextOptions(stemming="english"), [0, 1, 2, 3, 4, 5, 1, 7]),
        (TextOptions("en", "auto"), [-1, 1, -1, 3, 4, 5, 1, 7]),
    ],
)
def test_options(options, expected):
    text = analyze("The ships of transport transit die", "Ship sinks")
    assert reduce_terms(text, options).tolist() == expected


def test_long_numbers_keep_apart_under_prefix_stemming():
    assert reduce_terms(analyze("1000001 1000002"), TextOptions(stemming="prefix")).tolist() == [0, 1]


def test_a_language_without_a_stemmer_gets_prefixes():
    assert reduce_terms(analyze("정부는 정부가"), TextOptions(stemming="auto")).tolist() == [0, 0]


@pytest.mark.parametrize("name", ["stop_words", "stemming"])
def test_an_unknown_choice_is_named(name):
    with pytest.raises(UserError, match=f"{name} is 'klingon'"):
        TextOptions(**{name: "klingon"})


def test_every_language_has_function_words():
    for language, script in language_scripts().items():
        lexicon = lexicon_of(script)
        assert (lexicon.lists.votes[:, lexicon.languages.index(language)] > 0).sum() >= 10, language
