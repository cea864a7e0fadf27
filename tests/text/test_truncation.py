import pytest

from stream_app.text.analyzer import analyze
from stream_app.text.truncation import cut, join


@pytest.mark.parametrize(
    ("source", "max_words", "max_chars", "expected"),
    [
        ("A well-known  pier, shut.", 2, 99, "A well-known"),
        ("A well-known  pier, shut.", 9, 18, "A well-known  pier,"),
        ("A well-known pier", 9, 9, "A"),
        ("well-known pier", 9, 7, "well"),
        ("Harbour", 9, 3, "Har"),
        ("किसानों", 9, 3, "कि"),
        ("👨‍👩‍👧👨‍👩‍👧", 9, 7, "👨‍👩‍👧"),
        ("👨‍👩‍👧", 9, 2, "👨\u200d"),  # the one case that cuts a grapheme: a summary is never empty
        ("我们喜欢「手机」", 2, 99, "我们喜欢"),
        ("我们喜欢手机", 9, 5, "我们喜欢"),
    ],
)
def test_cut(source, max_words, max_chars, expected):
    assert source[: cut(analyze(source), 0, max_words, max_chars)] == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It\n rained.\n\nWe left.", "It rained. We left."),
        ("标题\n\n下雨了。\n\n我们走了。", "标题 下雨了。我们走了。"),
    ],
)
def test_join(source, expected):
    text = analyze(source)
    assert join(text, list(zip(text.sentence_starts, text.sentence_ends, strict=True))) == expected


@pytest.mark.parametrize(("source", "count"), [("A well-known pier - shut.", 5), ("我们喜欢iPhone手机。", 4)])
def test_words_against_a_budget(source, count):
    assert analyze(source).budget_words.tolist() == [count]
