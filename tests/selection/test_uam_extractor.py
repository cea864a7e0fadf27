import random

import numpy as np
import pytest

from stream_app import load_model, summarize
from stream_app.errors import ModelError
from stream_app.features.table import FeatureTable
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.limits import Budget
from stream_app.models.model_file import parse_model_file, read_model_file
from stream_app.models.sections.uam import UamSelection
from stream_app.selection.budget import spend, starting_budget
from stream_app.text.analyzer import analyze
from tests.selection.uam_twin import Twin

PAPER_2003 = {
    "length": 0.0125, "sentence_position": 0.00625, "alpha": 8.25, "paragraph_position": 0.01875, "beta": 2,
    "complete": 0.5, "question": 15.9375, "overlap": 0.5, "theta": 1,
}  # fmt: skip
PAPER_2004 = {
    "length": 4, "sentence_position": 0.625, "alpha": -3.5625, "paragraph_position": 4.125, "beta": 0.5,
    "question": 15.9375, "overlap": 0.0625, "theta": 1,
}  # fmt: skip
ALL_TERMS = {
    "length": 0.1, "sentence_position": 2, "alpha": -1, "paragraph_position": 3, "beta": 0, "coverage": 1.5,
    "complete": 1, "question": 2, "overlap": 1.25, "theta": 1, "topic": 0.05,
}  # fmt: skip
WORDS = "the of and harbour ferry storm wall crane pilot cargo tide dock mayor repair engine winter rope fog"
BUDGETS = [Budget(max_words=35), Budget(max_chars=260), Budget(max_sentences=3), Budget(45, 240, 5)]


def uam(**selection):
    return parse_model_file(
        {"format": 1, "name": "test", "selection": {"method": "uam", **selection}}
    ).build()


def chosen(*arguments, **options):
    return [sentence["index"] for sentence in summarize(*arguments, **options)["sentences"]]


def made_up(seed, count):
    chance = random.Random(seed)
    rows = dict.fromkeys(" ".join(chance.sample(WORDS.split(), chance.randint(3, 12))) for _ in range(count))
    return "".join(row.capitalize() + chance.choice([". ", ". ", "? ", ".\n\n"]) for row in rows)


def shortfall(source, selection, budget, taken):
    """How far the search stays below the best of all sets."""
    model, table = uam(**selection), FeatureTable(analyze(source))
    budget = starting_budget(table.text, budget)
    twin = Twin(
        table.text, weigh_terms(table.text).weights, UamSelection(method="uam", **selection), budget, taken
    )
    ranking = model.selector.rank(table)
    added = ranking.choose(spend(budget, np.array(taken, np.int32)), np.array(taken, np.int32)).tolist()
    assert ranking.scores == pytest.approx(twin.own)
    assert min(twin.left(taken + added)) >= 0 and len(set(taken + added)) == len(taken + added)
    assert ranking.scores[added].tolist() == sorted(ranking.scores[added], reverse=True)
    return twin.best_fitness() - twin.fitness(added)


@pytest.mark.parametrize("selection", [PAPER_2003, PAPER_2004, ALL_TERMS], ids=["2003", "2004", "all"])
@pytest.mark.parametrize("taken", [[], [2]])
def test_the_search_finds_what_exhaustive_search_does(selection, taken):
    gaps = [shortfall(made_up(seed, 12), selection, each, taken) for seed in range(25) for each in BUDGETS]
    assert min(gaps) > -1e-9
    assert sum(gap < 1e-9 for gap in gaps) >= 97


def test_overlap_and_coverage_judge_the_set_and_not_each_sentence():
    text = (
        "The storm broke the harbour wall on Monday night. Engineers say the storm broke the harbour wall. "
        "Ferries will stay in port.\n\nSchools are open."
    )
    assert chosen(text, uam(length=0.1), max_sentences=2) == [0, 1]
    assert chosen(text, uam(length=0.1, overlap=5), max_sentences=2) == [0, 2]
    assert chosen(text, uam(length=0.1, overlap=5, theta=4), max_sentences=2) == [0, 1]
    assert chosen(text, uam(length=0.1, coverage=5), max_sentences=2) == [0, 3]
    assert chosen(text, uam(length=0.1, overlap=5), max_sentences=2, query="engineers") == [1, 2]


def test_a_question_is_left_out_unless_there_is_nothing_else():
    assert chosen("Will the ferry sail today? The ferry sails at noon.", uam(**PAPER_2003)) == [1]
    assert chosen("Will the ferry sail today?", uam(**PAPER_2003)) == [0]


def test_a_zero_denominator_is_guarded_and_a_negative_one_keeps_its_sign():
    message = summarize(
        "Ferries stop. Cranes rust. Pilots wait.", uam(sentence_position=1, alpha=-1), explain=True
    )
    assert [each["contributions"] for each in message["explain"]] == [
        {"sentence_position": value} for value in (-1, 16, 1)
    ]


@pytest.mark.parametrize("options", [{"ratio": 1}, {"ratio": 0.5}, {"max_words": 900}, {"max_chars": 700}])
def test_a_document_larger_than_the_pool_keeps_its_limits_and_fills_them(options):
    source = made_up(0, 400)
    message = summarize(source + " " + source, uam(length=1, overlap=0.01), **options)
    texts, distinct = [each["text"] for each in message["sentences"]], len(analyze(source).sentence_starts)
    assert len(set(texts)) == len(texts)
    if "ratio" in options:
        assert len(texts) == distinct
    else:
        size = len(message["summary"].split() if "max_words" in options else message["summary"])
        assert 0.95 <= size / sum(options.values()) <= 1


def test_a_summary_depends_on_nothing_that_came_before():
    documents = [made_up(seed, 90) for seed in range(5)]
    forwards = [summarize(each, "uam") for each in documents]
    assert [summarize(each, load_model("uam")) for each in reversed(documents)] == forwards[::-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"selection": {"method": "uam", "alpha": 3}}, "all weights are zero"),
        ({"selection": {"method": "uam", "length": float("nan")}}, "finite"),
        ({"selection": {"method": "uam", "length": 1, "theta": -1}}, "theta"),
        ({"selection": {"method": "uam", "lenght": 1}}, "unknown key"),
        ({"selection": {"method": "uam", "length": 1}, "weights": {"POS_F": 1}}, "weights"),
    ],
)
def test_a_bad_selection_is_refused(content, cause):
    with pytest.raises(ModelError, match=cause):
        parse_model_file({"format": 1, "name": "bad", **content})


def test_the_built_in_model_was_trained_by_the_outer_genetic_algorithm():
    training = read_model_file("uam").training
    assert (training["method"], training["search"]["optimizer"]) == ("uam", "genetic")
