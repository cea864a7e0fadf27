from dataclasses import replace

import numpy as np
import pytest

from stream_app.errors import UserError
from stream_app.features.registry import MUSE_FEATURES
from stream_app.messages.document import Options
from stream_app.models.model_file import parse_model_file, read_model_file
from stream_app.pipeline import Pipeline
from stream_app.training.corpora.example import Length
from stream_app.training.corpora.splits import folds, hold_out
from stream_app.training.fit import fitness
from stream_app.training.optimizers.search import Search
from stream_app.training.scoring.rouge import rouge
from stream_app.training.settings import Settings
from stream_app.training.trainer import TRAINED, fit, train
from tests.fixtures.corpora import as_examples, made_up_records

QUICK = Settings(
    length=Length(Options(max_sentences=1)), search=Search(population=60, patience=3), standalone=False
)


@pytest.fixture(scope="module")
def endings():
    return as_examples(made_up_records(40), "endings")


@pytest.fixture(scope="module")
def openings():
    return as_examples(made_up_records(10, "ru", key=0), "openings")


def test_learns_what_the_references_reward_and_records_how(endings):
    trained = train(endings, replace(QUICK, seed=3, search=Search()), held_out=0.2)
    record = trained.model.training
    assert set(trained.model.weights) == set(MUSE_FEATURES)
    assert record["corpora"] == [{"name": "endings", "documents": 32, "weight": 1.0}]
    assert (record["seed"], record["search"]["population"], record["held_out"]["documents"]) == (3, 500, 8)
    assert record["held_out"]["rouge-1"]["model"] > 0.7 > 0.2 > record["held_out"]["rouge-1"]["lead"]
    assert (trained.verdict.outcome, trained.verdict.warning) == ("better", None)


def test_warns_when_lead_is_as_good(openings):
    assert "does not beat lead" in train(openings, QUICK).verdict.warning


@pytest.mark.parametrize(
    "options", [Options(), Options(max_chars=200), Options(ratio=0.3), Options(max_words=4)]
)
def test_fitness_is_the_score_of_what_a_worker_would_send(endings, options):
    model = fit(endings, replace(QUICK, length=Length(options), search=Search(population=4, generations=1)))
    messages = [Pipeline(model.build(), options).run(each.analyzed.document).message for each in endings]
    scores = [
        rouge(message["summary"], each.summaries, "rouge-1-f")
        for message, each in zip(messages, endings, strict=True)
    ]
    assert model.training["convergence"][-1][0] == pytest.approx(np.mean(scores), abs=1e-5)


NEWS = [
    "By Ada Quill\n\nPORT ELDON (Wire) - Police arrested the mayor of Port Eldon on Monday. The case began "
    "with a complaint by the harbour accountant, Tom Rill. He has admitted taking the money. “I am sorry "
    "for it all. The town deserved better,” Rill said. Yes. The council will choose a new mayor in spring.",
    "Gulls nest on the cliffs in great numbers every year. They leave again before the autumn storms. Boats "
    "take visitors round the rocks at high tide. However, the landing stage stays shut to the public.",
]


@pytest.mark.parametrize("method", ["muse", "uam"])
@pytest.mark.parametrize("standalone", [True, False])
@pytest.mark.parametrize("words", [4, 20, 35])
def test_fitness_selects_under_the_constraints_of_the_pipeline(method, standalone, words):
    references = ["He has admitted taking the money in Port Eldon.", "They leave the landing stage."]
    examples = as_examples([{"text": text, "summaries": references} for text in NEWS])
    options = Options(max_words=words)
    settings = replace(QUICK, method=method, standalone=standalone, length=Length(options))
    model = fit(examples, settings)
    summaries = [
        Pipeline(model.build(), options).summarize(each.analyzed).message["summary"] for each in examples
    ]
    scores = [rouge(summary, references, "rouge-1-f") for summary in summaries]
    assert model.standalone == standalone
    assert model.training["convergence"][-1][0] == pytest.approx(np.mean(scores), abs=1e-5)


def test_the_seed_decides_the_model_and_the_number_of_cores_does_not(endings, monkeypatch):
    def weights(seed, cores):
        monkeypatch.setattr(fitness, "_cores", lambda: cores)
        return fit(endings, replace(QUICK, seed=seed)).weights

    assert weights(0, 1) == weights(0, 5) != weights(1, 5)


def test_corpus_weights_settle_a_conflict_whatever_the_sizes(endings, openings):
    def favours_openings(weight):
        settings = replace(QUICK, features=("POS_F",), corpus_weights={"openings": weight})
        return fit([*endings, *openings], settings).weights["POS_F"] > 0

    assert favours_openings(1.5)
    assert not favours_openings(0.7)


def test_pruning_keeps_the_better_of_two_correlated_features(endings):
    settings = replace(QUICK, features=("POS_F", "POS_L", "LEN_W"), prune=0.5)
    assert set(fit(endings, settings).weights) == {"POS_L", "LEN_W"}


def test_a_warm_start_keeps_its_options_and_its_score(endings):
    start = parse_model_file(
        {"format": 1, "name": "last", "weights": {"POS_L": 1}, "text": {"stemming": "prefix"}}
    )
    settings = replace(QUICK, search=Search(population=4, generations=1), node_rank="hits")
    trained = train(endings, settings, start)
    assert trained.verdict.tables[0].overall[TRAINED].mean == 1
    assert (trained.model.text.stemming, trained.model.node_rank) == ("prefix", "hits")
    assert trained.model.training["start"] == start.id


def test_splits_are_even_disjoint_and_blind_to_order(endings, openings):
    examples = [*endings, *openings]
    seen, unseen = hold_out(examples, 0.2, seed=0)
    assert [each.corpus for each in unseen] == 8 * ["endings"] + 2 * ["openings"]
    assert set(seen) == set(examples) - set(unseen)
    assert set(hold_out(examples[::-1], 0.2, seed=0)[1]) == set(unseen) != set(hold_out(examples, 0.2, 1)[1])
    tested = [example for _, part in folds(examples, 7, seed=0) for example in part]
    assert len(tested) == len(set(tested)) == len(examples)


def test_too_few_documents_to_hold_any_out(endings):
    with pytest.raises(UserError, match="--held-out 0"):
        train(endings[:3], QUICK, held_out=0.2)
    assert "held_out" not in train(endings[:3], QUICK, held_out=0).model.training


def test_the_length_of_the_references_has_a_floor_and_yields_to_a_documents_own():
    short, long, own = as_examples(
        [
            {"text": "One.", "summaries": ["x" * 10]},
            {"text": "One.", "summaries": ["x" * 400, "x" * 600]},
            {"text": "One.", "summaries": ["x" * 400], "options": {"max_words": 7}},
        ]
    )
    assert [Length(match_references=True).options(each).max_chars for each in (short, long, own)] == [
        300,
        500,
        None,
    ]


def test_muse_has_the_papers_features_and_no_trace_of_a_machine():
    muse = read_model_file("muse")
    assert set(muse.weights) == set(MUSE_FEATURES)
    assert not any("/" in corpus["name"] for corpus in muse.training["corpora"])
