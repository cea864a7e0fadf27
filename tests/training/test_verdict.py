from dataclasses import replace

import pytest

from stream_app.messages.document import Options
from stream_app.models.model_file import MAX_MODEL_BYTES, parse_model_file, read_model_file
from stream_app.training.corpora import fingerprints
from stream_app.training.corpora.example import Length
from stream_app.training.corpora.fingerprints import record_seen, training_overlap
from stream_app.training.optimizers.search import Search
from stream_app.training.settings import Settings
from stream_app.training.trainer import revised, train
from stream_app.training.verdict import TRAINED, Trial
from tests.fixtures.corpora import as_examples, made_up_records

QUICK = Settings(length=Length(Options(max_sentences=1)), search=Search(population=40), standalone=False)
LAST = parse_model_file({"format": 1, "name": "last", "weights": {"POS_L": 1}})


@pytest.fixture(scope="module")
def endings():
    return as_examples(made_up_records(40), "endings")


def having_seen(examples, start=None, model=LAST):
    return revised(model, training={"seen": record_seen(model, examples, start)})


@pytest.mark.parametrize(
    ("feature", "rival", "outcome"),
    [
        ("POS_L", read_model_file("lead"), "better"),
        ("POS_L", LAST, "no clear difference"),
        ("LEN_W", LAST, "worse"),
    ],
)
def test_the_verdict_is_against_the_model_to_be_replaced(endings, feature, rival, outcome):
    verdict = train(endings, replace(QUICK, features=(feature,)), rival).verdict
    assert verdict.outcome == outcome
    assert "over 40 documents in 5-fold cross-validation" in verdict.reason


def test_a_model_that_only_fits_noise_is_not_called_better():
    records = [made_up_records(12, key=key)[key] for key in range(12)]
    trained = train(as_examples(records), replace(QUICK, search=Search()), against=LAST)
    assert trained.verdict.outcome == "no clear difference"
    fitted = trained.model.training["convergence"][-1][0]
    assert fitted > trained.verdict.tables[0].overall[TRAINED].mean + 0.2
    assert trained.model.training["corpora"][0]["documents"] == 12


@pytest.mark.parametrize("key", [0, 2])
def test_the_lead_comes_first_only_if_the_references_use_it(key):
    # These are in English, because in an unknown language each sentence would need the one before.
    sentences = [
        "Police arrested a mayor at a harbour on Monday morning.",
        "Heavy rain is expected in most coastal towns for a week.",
        "Farmers are selling more apples than in any year before.",
    ]
    records = [
        {"text": " ".join(sentences).replace("a week", f"{n} days"), "summaries": [sentences[key]]}
        for n in range(2, 8)
    ]
    trained = train(as_examples(records), replace(QUICK, standalone=True))
    assert trained.model.lead_first == (key == 0)
    assert trained.verdict.tables[0].overall[TRAINED].mean > 0.7


def test_a_large_corpus_is_fitted_once():
    [(seen, unseen)] = Trial(as_examples(made_up_records(250)), QUICK, None, LAST, None).splits
    assert (len(seen), len(unseen)) == (200, 50)


@pytest.mark.parametrize(
    ("count", "held_out", "cause"), [(1, None, "two documents"), (40, 0, "--held-out 0")]
)
def test_an_untested_model_says_why(endings, count, held_out, cause):
    verdict = train(endings[:count], QUICK, held_out=held_out).verdict
    assert verdict.outcome == "not tested"
    assert cause in verdict.reason


@pytest.mark.parametrize(("held_out", "tested"), [(None, range(25, 26)), (0.8, range(17, 26))])
def test_documents_that_the_start_model_saw_are_not_tested(endings, held_out, tested):
    verdict = train(
        endings, QUICK, having_seen(endings[:15]), held_out, against=read_model_file("lead")
    ).verdict
    assert verdict.tables[0].rows[-1].documents in tested
    assert "leaves out 15 that last was trained on" in verdict.reason


def test_a_verdict_on_documents_that_the_start_model_saw_has_a_caution(endings):
    assert "Caution: last was trained on these" in train(endings, QUICK, having_seen(endings)).verdict.reason


def test_a_model_records_what_it_and_its_start_model_fitted(endings):
    model = train(endings[10:], QUICK, having_seen(endings[:10]), held_out=0.2).model
    assert len(training_overlap(model, endings).documents) == 10 + 24
    assert "seen" not in train(endings, QUICK, held_out=0, fingerprints=False).model.training


def test_a_document_is_recognized_in_another_corpus_and_layout(endings):
    copies = as_examples([{"text": each.text.source.upper().replace(". ", ".\r\n")} for each in endings], "x")
    assert training_overlap(having_seen(endings[:7]), copies) == (set(copies[:7]), True)


def test_fingerprints_give_way_to_the_size_limit(endings):
    large = revised(LAST, description="x" * (MAX_MODEL_BYTES - fingerprints._SPARE_BYTES - 200))
    model = having_seen(endings, model=large)
    assert 0 < len(model.training["seen"]["fingerprints"]) < 40 * 8
    assert training_overlap(model, endings) == (set(endings), False)
    assert not training_overlap(model, as_examples(made_up_records(40, seed=1))).documents


def test_an_older_file_is_matched_by_corpus_name_and_size(endings):
    corpora = [{"name": name, "documents": 8, "weight": 1.0} for name in "abc"]
    old = revised(LAST, training={"corpora": corpora, "held_out": {"share": 0.2}})

    def named(**sizes):
        return [replace(each, corpus=name) for name, size in sizes.items() for each in endings[:size]]

    for model in (old, having_seen([], start=old)):
        overlap = training_overlap(model, named(a=10, b=10, other=10))
        assert overlap.describe(30) == "was probably trained on 20 of these 30 documents"
        assert not training_overlap(model, named(a=10, b=5, c=5)).documents


@pytest.mark.parametrize(
    "training", [{"seen": 3}, {"seen": {"format": 2}}, {"corpora": [1]}, {"held_out": []}]
)
def test_a_training_section_of_another_shape_is_ignored(endings, training):
    assert not training_overlap(revised(LAST, training=training), endings).documents
