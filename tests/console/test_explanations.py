import numpy as np
import pytest

from stream_app.cli.demo.stories import story_documents
from stream_app.console.explain.explanation import explain
from stream_app.console.explain.influence import EVIDENCE, influences
from stream_app.console.explain.labels import LABELS
from stream_app.console.explain.weights import describe_model
from stream_app.features.registry import FEATURES
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import Document, Options
from stream_app.models.model_file import load_model, read_model_file
from stream_app.selection.coverage import term_evidence
from stream_app.selection.coverage.network import Network
from stream_app.selection.uam.sentence_features import SCORE_PARTS

ONE_OF_EACH_METHOD = ["coverage", "muse", "uam"]


def test_every_feature_and_every_kind_of_evidence_has_a_label():
    assert {*FEATURES, *SCORE_PARTS} <= LABELS.keys()
    of_documents = {row for name, row in vars(term_evidence).items() if name.startswith("DOCUMENT_")}
    assert EVIDENCE.keys() == set(range(term_evidence.TERM_INPUTS)) - of_documents


@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_the_parts_shown_add_up_to_the_score(name):
    summary, scores = explain(analyze_document(story_documents()[1]), load_model(name), Options(), None)
    assert len(scores) == summary.sentence_count
    for each in scores:
        assert sum(part["value"] for part in each["parts"]) == pytest.approx(each["score"], abs=1e-4)


@pytest.mark.parametrize("name", ["default", *ONE_OF_EACH_METHOD])
def test_every_sentence_has_a_reason_that_agrees_with_the_summary(name):
    options, watchlist = Options(max_words=45, query="diesel"), Watchlist(["spring"])
    summary, scores = explain(analyze_document(story_documents()[0]), load_model(name), options, watchlist)
    taken = [index for index, each in enumerate(scores) if not each["reason"].startswith("passed over: ")]
    assert taken == [sentence.index for sentence in summary.sentences]
    assert [each["reason"] for each in scores if each["query"] == ["diesel"]] == [
        "chosen because it matches the query"
    ]
    assert sum(each["watchlist"] == ["spring"] for each in scores) == 1
    assert not {"the", "The", "a", "of"} & {part.get("word") for each in scores for part in each["parts"]}


def test_a_reason_counts_sentences_from_one_as_the_page_does():
    text = "Mara Quill has bought the old pier at Gullhaven. She plans to open a fish market there in May."
    analyzed = analyze_document(Document(text=f"The harbour had its busiest week of the year. {text}"))
    _, scores = explain(analyzed, load_model("default"), Options(query="market"), None)
    assert scores[1]["reason"] == "brought along for sentence 3, to show what a pronoun refers to"


@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_every_kind_of_model_has_a_chart(name):
    assert len(describe_model(read_model_file(name), story_documents())["charts"][0]["bars"]) > 3


def test_a_network_that_reads_one_thing_is_charted_with_that_alone():
    hidden = np.zeros((1, term_evidence.TERM_INPUTS + 1), np.float32)
    hidden[0, [term_evidence.QUOTED, -1]] = -1, 5
    found = influences(Network(hidden, np.array([[1, 0], [0, 0]], np.float32)), story_documents())
    assert found.pop("In quotation marks") < 0
    assert not any(found.values())
