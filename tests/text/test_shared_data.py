import gzip
import json
from statistics import mean

from stream_app.text.analyzer import analyze


def boundary_f1(file):
    hits = size = 0
    with gzip.open(file) as lines:
        for record in map(json.loads, lines):
            gold = {end for _, end in record["sentences"][:-1]}
            found = set(analyze(record["text"]).sentence_ends[:-1].tolist())
            hits += len(gold & found)
            size += len(gold) + len(found)
    return 200 * hits / size


def test_treebank_boundaries(shared):
    scores = {file.name.split(".")[0]: boundary_f1(file) for file in (shared / "data/sentences").glob("*.gz")}
    assert scores.pop("th") >= 62
    assert min(scores.values()) >= 95
    assert mean(scores.values()) >= 98.8


def test_hard_inputs(shared):
    lines = (shared / "data/hard-inputs.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        text = analyze(case["document"]["text"], case["document"].get("title"))
        found = {"script": text.script, "sentence_count": len(text.sentence_starts)}
        expected = {key: case["expect"].get(key, value) for key, value in found.items()}
        assert found == expected, case["name"]
