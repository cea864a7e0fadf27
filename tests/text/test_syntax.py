"""The parser and the tagger, on model-written sentences."""

import numpy as np
import pytest

from stream_app.cli.demo.stories import load_stories
from stream_app.jit.compiler import kernel
from stream_app.jit.products import packed
from stream_app.text.analyzer import analyze
from stream_app.text.syntax.labels import RELATIONS, TAGS
from stream_app.text.syntax.network import apply, softmax
from stream_app.text.syntax.parser import parse
from stream_app.text.syntax.tagger import tag_chances, tagger_for
from stream_app.text.syntax.weights import GROUPS, load_vocabulary
from stream_app.text.syntax.words import COMMA, running_words
from stream_app.text.unicode.characters import FOLDS


def read(source):
    text = analyze(source)
    words, gaps = running_words(text, 0, text.first_words[1])
    return text, words, gaps, [source[text.word_starts[word] : text.word_ends[word]] for word in words]


@pytest.mark.parametrize(
    ("source", "subject", "verb", "thing"),
    [
        ("The council of the town has bought a new ferry for the island.", "council", "bought", "ferry"),
        ("Le conseil de la ville a acheté un nouveau bateau pour eux.", "conseil", "acheté", "bateau"),
        ("Il consiglio della città ha comprato una nuova nave per loro.", "consiglio", "comprato", "nave"),
        ("Der Rat der Stadt hat ein neues Schiff für die Insel gekauft.", "Rat", "gekauft", "Schiff"),
        ("Мэр города подписал новый указ о выборах в совет и в суд.", "Мэр", "подписал", "указ"),
    ],
)  # fmt: skip
def test_it_finds_the_subject_the_verb_and_the_object(source, subject, verb, thing):
    text, words, gaps, spellings = read(source)
    tree = parse(text, words, gaps)
    arcs = {
        (word, RELATIONS[r], spellings[h])
        for word, r, h in zip(spellings, tree.relations, tree.heads[:, 0], strict=True)
    }
    assert {(subject, "nsubj", verb), (verb, "root", verb), (thing, "obj", verb)} <= arcs
    arrays = text.codes, FOLDS, text.word_starts, text.word_ends, text.word_flags
    chances = tag_chances(tagger_for(text.language), *arrays, 0, len(words))
    tags = dict(zip(spellings, chances[:, : len(TAGS)].argmax(1), strict=True))
    assert (TAGS[tags[verb]], TAGS[tags[thing]]) == ("VERB", "NOUN")


@pytest.mark.parametrize("story", load_stories(), ids=lambda story: story["lang"])
def test_a_parse_is_one_tree_with_probabilities(story):
    text, words, gaps, _ = read(story["text"])
    tree = parse(text, words, gaps)
    assert (tree is not None) == (text.language in GROUPS) == bool(tagger_for(text.language).language)
    if tree:
        above = np.arange(len(words))
        for _ in words:
            above = tree.heads[above, 0]
        assert len(set(above.tolist())) == 1
        assert (tree.chances.sum(axis=(1, 2)) <= 1.001).all()


def test_brackets_and_datelines_are_passed_over_and_their_commas_kept():
    _, _, gaps, spellings = read("PORT ELDON (Wire) - The board (PEHB, for short), meeting today, agreed.")
    assert spellings == ["The", "board", "meeting", "today", "agreed"]
    assert (gaps & COMMA > 0).tolist() == [False, False, True, False, True]


def test_a_language_is_loaded_when_it_is_first_met():
    load_vocabulary.cache_clear()
    parse(*read("The council of the town has bought a new ferry.")[:3])
    assert load_vocabulary.cache_info().currsize == 1


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 64, 256), (7, 48, 33), (14, 128, 224)])
def test_a_layer_is_a_matrix_product_and_the_same_bits_as_plain_python(rows, depth, columns):
    random = np.random.default_rng(rows)
    inputs, weights = (
        random.normal(size=(rows, depth)).astype(np.float32),
        random.normal(size=(depth + 1, columns)),
    )
    matrix = packed(weights)
    compiled, plain = np.empty((2, rows, matrix.shape[1]), np.float32)
    _layer(inputs, matrix, compiled)
    apply(inputs, matrix, plain)
    assert (compiled == plain).all()
    assert compiled[:, :columns] == pytest.approx(inputs @ weights[:-1] + weights[-1], abs=0.03)


@kernel
def _layer(inputs, matrix, out):
    apply(inputs, matrix, out)


def test_the_softmax_is_close_to_the_exact_one():
    scores = np.linspace(-30, 4, 60, dtype=np.float32)
    exact = np.exp(0.8 * scores) / np.exp(0.8 * scores).sum()
    assert softmax(scores, 0.8) == 59
    assert scores == pytest.approx(exact, abs=1e-3)
