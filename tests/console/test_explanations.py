import numpy as np
import pytest

from stream_app.cli.demo.stories import story_documents
from stream_app.console.explain.explanation import explain
from stream_app.console.explain.influence import EVIDENCE, influences
from stream_app.console.explain.labels import LABELS
from stream_app.console.explain.weights import describe_model
from stream_app.features.registry import FEATURES
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import Options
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


@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_every_kind_of_model_has_a_chart(name):
    assert len(describe_model(read_model_file(name), story_documents())["charts"][0]["bars"]) > 3


def test_a_network_that_reads_one_thing_is_charted_with_that_alone():
    hidden = np.zeros((1, term_evidence.TERM_INPUTS + 1), np.float32)
    hidden[0, [term_evidence.QUOTED, -1]] = -1, 5
    found = influences(Network(hidden, np.array([[1, 0], [0, 0]], np.float32)), story_documents())
    assert found.pop("In quotation marks") < 0
    assert not any(found.values())
