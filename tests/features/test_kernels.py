import random
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from stream_app.features.inputs import FeatureOptions, NodeRank
from stream_app.features.registry import FEATURES, MUSE_FEATURES
from stream_app.features.sentence_graph import LANDMARKS
from stream_app.features.table import FeatureTable
from stream_app.text.analyzer import analyze
from stream_app.text.words.stemming import TextOptions
from tests.features import twin

STOP_WORDS = ["the", "with", "which"]
WORDS = [f"{a}{b}lox" for a in "bdkmr" for b in "aeio"]
sentence = st.lists(st.sampled_from(WORDS + STOP_WORDS), min_size=1, max_size=14)


def write(sentences):
    return [" ".join(words).capitalize() + "." for words in sentences]


def measure(text, title=None, options=FeatureOptions(), names=FEATURES):  # noqa: B008
    return dict(zip(names, FeatureTable(analyze(text, title)).raw(names, options).tolist(), strict=True))


@pytest.mark.parametrize("node_rank", get_args(NodeRank))
@given(st.lists(sentence, min_size=1, max_size=9), st.none() | sentence, st.booleans())
def test_kernels_agree_with_their_twins(node_rank, sentences, title, drop):
    def kept(words):
        return [word for word in words if not (drop and word in STOP_WORDS)]

    written = write(sentences)
    options = FeatureOptions(TextOptions(stop_words="en" if drop else "none"), node_rank)
    found = measure("\n\n".join(written), title and " ".join(title), options)
    expected = twin.features([kept(s) for s in sentences], title and kept(title), written, node_rank)
    assert set(MUSE_FEATURES) <= set(expected)
    if node_rank in ("hits", "pagerank"):
        del expected["GRASE"]  # paths that tie are ordered by the last digits of an iteration
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, rel=2e-4, abs=1e-6), name


def test_there_are_31_muse_features():
    assert len(set(MUSE_FEATURES)) == 31


def test_landmarks_rank_a_long_document_as_the_exact_features_do():
    chance = random.Random(1)
    vocabulary = [a + b for a in WORDS for b in WORDS]
    zipf = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    sentences = [chance.choices(vocabulary, zipf, k=chance.randint(5, 30)) for _ in range(2 * LANDMARKS + 50)]
    found = measure("\n\n".join(write(sentences)), names=("SVD", "ML_TR"))
    assert spearmanr(found["SVD"], twin.svd(sentences)).statistic > 0.98
    assert spearmanr(found["ML_TR"], twin.text_rank(sentences)).statistic > 0.98


def test_form_features():
    found = measure(
        "Harbour news\n\nThe port of Eldon took 40 ships in from the storm. But was that enough?\n\n"
        '"We had room for more."'
    )
    assert found["PAR_F"] == [1, 1, 0.5, 1]
    assert found["PAR_POS"] == [1, 0.5, 0.5, 1 / 3]
    assert found["LEN_MIN"] == [0, 1, 0, 0]
    assert found["QUOTE"] == [0, 0, 0, 1]
    assert found["NUMBERS"] == found["NAMES"] == [0, 1 / 11, 0, 0]
    assert found["QUESTION"] == [0, 0, 1, 0]
    assert found["DANGLING"][:3] == [0, 0, 1]
    assert found["NOT_PROSE"] == [1, 0, 0, 0]


def test_scaling_spans_zero_to_one_and_a_constant_is_zero():
    table = FeatureTable(analyze("Red boats sail. Blue kites fly. Green frogs jump."))
    scaled = table.scaled(("POS_L", "LEN_W", "ML_TR"), FeatureOptions())
    np.testing.assert_array_equal(scaled, [[0, 0.5, 1], [0, 0, 0], [0, 0, 0]])
    assert table.raw(("POS_L",), FeatureOptions()).tolist() == [[1, 2, 3]]


def test_stemming_joins_forms_of_a_word():
    text = "Ferries connected islands. Connecting ferry island."
    assert measure(text)["D_COV_O"] == [0, 0]
    assert measure(text, options=FeatureOptions(TextOptions(stemming="english")))["D_COV_O"] == [1, 1]
