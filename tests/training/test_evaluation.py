import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from stream_app.errors import UserError
from stream_app.messages.document import Options
from stream_app.models.model_file import read_model_file
from stream_app.training.corpora.example import Length
from stream_app.training.evaluation.baselines import baselines
from stream_app.training.evaluation.report import render
from stream_app.training.evaluation.run import EvaluationSettings, evaluate
from stream_app.training.optimizers.search import Search
from stream_app.training.scoring.comparison import RECALL
from stream_app.training.scoring.statistics import confidence_interval, paired_p_value
from stream_app.training.scoring.systems import Task, from_model, opening
from stream_app.training.settings import Settings
from stream_app.training.trainer import revised
from tests.fixtures.corpora import as_examples, made_up_records

LEAD = read_model_file("lead")
ONE_SENTENCE = Length(Options(max_sentences=1))
QUICK = Settings(
    length=ONE_SENTENCE, features=("POS_F", "POS_L"), search=Search(population=20), standalone=False
)
[STORY] = as_examples(
    [
        {
            "text": "Ferries run again.  Storms had shut the port.\n"
            "Crews worked all night. Fares stay low. All is well.",
            "summaries": ["Crews worked to open the port after storms."],
        }
    ]
)


@pytest.fixture(scope="module")
def examples():
    """In English the last sentence is the summary, and in Russian the first."""
    return [*as_examples(made_up_records(18), "en"), *as_examples(made_up_records(9, "ru", key=0), "ru")]


def means(table):
    return {row.label: {name: each.mean for name, each in row.systems.items()} for row in table.rows}


def run(examples, *experiments, **plan):
    return evaluate(
        examples, EvaluationSettings({"lead": LEAD}, QUICK, experiments=experiments, **plan)
    ).tables


def test_each_corpus_counts_once_in_the_mean_and_the_test_is_paired(examples):
    table = run(examples, "baselines", baseline="lead")[0]
    scores = means(table)
    assert list(scores) == ["en", "ru", "mean"]
    assert scores["en"]["last"] == scores["ru"]["first"] == scores["mean"]["oracle"] == pytest.approx(1)
    assert scores["mean"]["last"] == pytest.approx((1 + scores["ru"]["last"]) / 2)
    assert table.overall["oracle"].p < 0.01
    assert table.overall["first"].p == 1


def test_languages_get_rows_of_their_own_inside_a_mixed_corpus(examples):
    mixed = [replace(example, corpus="mixed") for example in examples]
    assert list(means(run(mixed)[0])) == ["language en", "language ru", "mixed"]


def test_no_language_is_scored_by_a_model_that_saw_it(examples):
    left_out, crossed, *_ = run(examples, "leave-language-out", "cross-language", measures=RECALL[:1])
    assert left_out.overall["language left out"].mean < 0.2
    assert "trained on en" not in means(crossed)["en"]
    assert means(crossed)["ru"]["trained on en"] < 0.2
    assert crossed.overall["trained on en"].documents == 9


def test_cross_validation_and_each_feature_alone(examples):
    tables = run(examples[:18], "cross-validation", "features", "optimizers", folds=2)
    for name in ("cross-validated", "seen in training", "genetic", "cma-es"):
        assert tables[0].overall[name].mean == pytest.approx(1)
    alone = next(table for table in tables if table.subject == "each feature alone").overall
    assert alone["POS_L"].mean == pytest.approx(1)
    assert alone["POS_F"].mean == tables[0].overall["lead"].mean


@pytest.mark.parametrize(
    ("experiment", "cause"),
    [
        ("cross-validation", "too few documents"),
        ("cross-language", "two languages"),
        ("x", "unknown experiment"),
    ],
)
def test_an_experiment_that_cannot_run_says_why(examples, experiment, cause):
    with pytest.raises(UserError, match=cause):
        run(examples[:5], experiment)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (Task(length=Length(Options(max_words=5))), "Ferries run again. Storms had"),
        (Task(length=Length(Options(max_chars=22))), "Ferries run again. Sto"),
        (Task(length=ONE_SENTENCE), "Ferries run again."),
        (Task("headlines", Length(Options(headline_bytes=9))), "Ferries r"),
    ],
)
def test_the_opening_is_cut_at_the_limit(task, expected):
    assert opening(STORY, task).text == expected


def test_the_papers_cut_overfills_then_shortens_summary_and_references():
    task = Task(cut_words=6)
    assert from_model(LEAD.build())(STORY, task).text == "Ferries run again. Storms had shut"
    assert (
        baselines(QUICK)["last"](STORY, Task(cut_words=7)).text == "Crews worked all night. Fares stay low."
    )
    assert task.references(STORY) == ["Crews worked to open the port"]


def test_middle_and_oracle():
    systems = baselines(QUICK)
    assert systems["middle"](STORY, Task(length=ONE_SENTENCE)).text == "Crews worked all night."
    assert systems["oracle"](STORY, Task()).text == "Storms had shut the port. Crews worked all night."


def test_statistics_agree_with_scipy():
    gaps, shares = np.random.default_rng(1).normal(0.15, 1, 200), np.full(200, 1 / 200)
    expected = stats.ttest_1samp(gaps, 0)
    assert paired_p_value(gaps, shares) == pytest.approx(expected.pvalue, abs=0.03)
    interval = confidence_interval(gaps, shares, np.full(200, "one"))
    assert interval == pytest.approx(tuple(expected.confidence_interval()), abs=0.015)


def test_the_report_stands_alone_and_keeps_names_as_text(examples):
    name = "<script>$\\frac{$ שלום\x1b"
    model = revised(read_model_file("muse"), name="<b>", training={"convergence": [None, [], ["x"]]})
    plan = EvaluationSettings({name: model}, QUICK, experiments=["cross-validation"], folds=2)
    page = render(evaluate([replace(each, corpus=name, headlines=()) for each in examples[:6]], plan))
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<b>|href=|url\(|src=\"(?!data:)", page)
    plots = [ElementTree.fromstring(base64.b64decode(each)) for each in re.findall(r'base64,([^"]+)', page)]
    words = " ".join(text for plot in plots for text in plot.itertext())
    for expected in ("words in the document", "words in the summary", "generation", "POS_L", name[:-1]):
        assert expected in words
