import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from stream_app.errors import UserError
from stream_app.training.scoring.batch_rouge import BatchRouge
from stream_app.training.scoring.rouge import Measure, rouge
from stream_app.training.scoring.tokens import tokenize

WORDS = ["The", "the", "ferry", "left,", "port.", "at", "9", "o'clock", "well-lit", "--"]
sentence = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@given(sentence, sentence)
def test_agrees_with_rouge_score_on_english(candidate, reference):
    for name, theirs in (
        RougeScorer(["rouge1", "rouge2", "rouge3", "rougeL"]).score(reference, candidate).items()
    ):
        ours = [rouge(candidate, [reference], f"{name}-{aspect}") for aspect in ("precision", "recall", "f")]
        assert ours == pytest.approx(list(theirs))


def test_matches_are_clipped_and_pooled_over_references():
    references = ["a a b", "a c d e f"]
    assert rouge("a a a c", references) == pytest.approx((2 + 2) / (3 + 5))
    assert rouge("a a a c", references, "rouge-1-precision") == pytest.approx((2 + 2) / (2 * 4))


def test_rouge_w_prefers_matches_in_a_row():
    reference = ["a b c d e f g"]
    assert rouge("a b c d x y z", reference, "rouge-w") == pytest.approx(4 / 7)
    assert rouge("a x b y c z d", reference, "rouge-w") == pytest.approx(4 ** (1 / 1.2) / 7)
    assert rouge("a x b y c z d", reference, "rouge-l") == pytest.approx(4 / 7)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("rouge-s", 4 / 6),
        ("rouge-s0", 1 / 3),
        ("rouge-s1", 2 / 5),
        ("rouge-su", 8 / 10),
        ("rouge-su1", 6 / 9),
    ],
)
def test_skip_bigrams(measure, expected):
    # Shared pairs, with the words that each side skips: cd 0 and 0, ac 0 and 1, ad 1 and 2, ab 2 and 0.
    assert rouge("a c d b", ["a b c d"], measure) == pytest.approx(expected)


def test_pairs_with_any_gap_are_refused_for_a_long_text():
    with pytest.raises(UserError, match="limit the gap"):
        rouge("a", ["a " * 2001], "rouge-s")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Straße, STRASSE", ["strasse", "strasse"]),
        ("नमस्ते दुनिया।", ["नमस्ते", "दुनिया"]),
        ("שלום, עולם", ["שלום", "עולם"]),
        ("大桥ＡＢ１２のフェリー。", ["大", "桥", "ab12", "の", "フ", "ェ", "リ", "ー"]),
        ("สะพาน ok", ["สะพ", "ะพา", "พาน", "ok"]),
        (unicodedata.normalize("NFD", "cầu 다리"), ["cầu", "다리"]),
        ("?! 🙂", []),
    ],
)
def test_words_in_any_script(text, tokens):
    assert tokenize(text) == tokens


def test_an_unknown_measure_is_named():
    with pytest.raises(UserError, match="unknown measure 'bleu'"):
        Measure.named("bleu")


@pytest.mark.parametrize("name", ["rouge-1", "rouge-1-precision", "rouge-1-f", "rouge-l", "rouge-w-f"])
@given(st.lists(st.tuples(sentence, st.booleans()), min_size=1), st.lists(sentence, min_size=1, max_size=3))
def test_a_tally_gives_the_score_of_the_joined_sentences(name, marked, references):
    sentences, chosen = zip(*marked, strict=True)
    [score] = BatchRouge(sentences, references, {Measure.named(name): 1}).score(np.array([chosen]))
    assert score == pytest.approx(rouge(" ".join(s for s, taken in marked if taken), references, name))


def test_a_tally_blends_measures_and_leaves_out_pairs_across_sentences():
    tally = BatchRouge(["a b", "c d"], ["a b c d"], {Measure("1"): 1, Measure("2"): 3})
    scores = tally.score(np.array([[True, True], [True, False]]))
    assert scores == pytest.approx([(1 + 3 * 2 / 3) / 4, (1 / 2 + 3 / 3) / 4])
