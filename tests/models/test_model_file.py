import json

import pytest

from stream_app import load_model
from stream_app.errors import ModelError
from stream_app.models.model_file import BUILT_IN, parse_model_file, read_model_file

LAST = {"format": 1, "name": "last", "weights": {"POS_L": 1}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "reads format 1"),
        ({"format": True}, "reads format 1"),
        ({"weights": {"POS_X": 1}}, "unknown feature 'POS_X'"),
        ({"weights": {"POS_L": float("nan")}}, "finite"),
        ({"weights": {"POS_L": float("inf")}}, "finite"),
        ({"weights": {"POS_L": "1"}}, "number"),
        ({"weights": {"POS_L": 0}}, "all weights are zero"),
        ({"weights": {}}, "all weights are zero"),
        ({"name": "a\x1b[2J"}, "printable"),
        ({"node-rank": "hits"}, "unknown key"),
        ({"text": {"stemming": "klingon"}}, "klingon"),
        ({"description": "x" * 1_000_000}, "too large"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(change, cause):
    with pytest.raises(ModelError, match=cause):
        parse_model_file(LAST | change)


def test_the_id_follows_the_content_and_not_its_spelling():
    same = {"weights": {"POS_L": 1.0}, "name": "last", "format": 1, "node_rank": "degree"}
    assert parse_model_file(LAST).id == parse_model_file(same).id == "last@389c1128"
    assert parse_model_file(LAST | {"node_rank": "hits"}).id != parse_model_file(LAST).id


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_model_survives_being_written_out(name, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(read_model_file(name).model_dump_json())
    assert read_model_file(path).id == read_model_file(name).id
    assert read_model_file(name).id.startswith(f"{name}@")


@pytest.mark.parametrize("name", ["paper-english", "paper-hebrew", "paper-bilingual"])
def test_the_papers_31_weights_sum_to_one(name):
    weights = load_model(name).weights
    assert len(weights) == 31
    assert sum(weights.values()) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_opens(encoding, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(LAST, indent=1), encoding=encoding, newline="\r\n")
    assert load_model(path).id == parse_model_file(LAST).id


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), ("{", "not a JSON"), ("[]", "invalid model")]
)
def test_an_unreadable_file_is_named(content, cause, tmp_path):
    path = tmp_path / "model.json"
    if content:
        path.write_text(content)
    with pytest.raises(ModelError, match=f"model.json: {cause}"):
        load_model(path)
