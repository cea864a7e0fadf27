import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from stream_app.cli.app import build_app
from stream_app.errors import UserError
from stream_app.models.model_file import read_model_file
from tests.fixtures.brokers import consume, produce
from tests.fixtures.corpora import made_up_records, write_corpus
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import run_command


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


def test_train_then_evaluate(endings_corpus, tmp_path):
    out, report = tmp_path / "mine.json", tmp_path / "report.html"
    trained = run("train", endings_corpus, "--out", out, "--max-sentences", 1, "--no-standalone")
    assert trained.exit_code == 0
    assert "generation 1" in trained.stderr
    assert trained.stdout.splitlines()[-1].startswith("Verdict: better. On ROUGE-1 F1 the new model")
    assert read_model_file(out).id in trained.stdout
    assert not read_model_file(out).standalone
    assert str(tmp_path) not in out.read_text()

    flags = ["--model", out, "--baseline", "lead", "--max-sentences", 1, "--measure", "rouge-l-f"]
    table = json.loads(run("evaluate", endings_corpus, *flags, "--json", "--report", report).stdout)[
        "tables"
    ][0]
    own = table["rows"][-1]["systems"][str(out)]
    assert (table["measure"], table["baseline"]) == ("rouge-l-f", "lead")
    assert 0.5 < own["low"] <= own["mean"] <= own["high"]
    assert own["p"] < 0.01
    assert "Convergence" in report.read_text()


def test_evaluate_warns_of_training_documents_and_shows_f1_and_quotations(endings_corpus, tmp_path):
    out, report = tmp_path / "mine.json", tmp_path / "report.html"
    trained = run("train", endings_corpus, "--out", out, "--against", "textrank", "--population", 8)
    assert read_model_file(out).standalone
    assert '"lead_first": false' in trained.stderr
    assert "and textrank scores" in trained.stdout
    shown = run("evaluate", endings_corpus, "--model", out, "--report", report)
    warning = f"{out} was trained on these documents"
    assert warning in shown.stderr
    assert warning in report.read_text()
    for title in ("ROUGE-1 recall", "ROUGE-2 F1", "broken quotations"):
        assert title in shown.stdout
        assert title in report.read_text()
    content = json.loads(run("evaluate", endings_corpus, "--model", out, "--json").stdout)
    assert warning in content["warnings"][0]
    added = ["rouge-1-f", "rouge-2-f"]
    expected = ["rouge-1", "rouge-2", "rouge-1", "rouge-2", *added, "broken-quotations", *added]
    assert [table["measure"] for table in content["tables"]] == expected

    other = write_corpus(tmp_path / "other" / "endings.jsonl", made_up_records(30, seed=1))
    assert "warning" not in run("evaluate", other, "--model", out).stderr


def test_a_bad_line_is_named_and_training_goes_on(tmp_path):
    corpus = write_corpus(tmp_path / "a.jsonl", [*made_up_records(10, key=0), {"text": 7}])
    result = run("train", corpus, "--out", tmp_path / "a.json", "--max-sentences", 1)
    assert result.exit_code == 1
    assert "a.jsonl, line 11" in result.stderr
    assert "does not beat lead" in result.stderr
    assert read_model_file(tmp_path / "a.json").name == "a"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--features", "POS_F,NOPE"], "unknown feature 'NOPE'"),
        (["--fitness", "rouge-1=0"], "a weight must be a number above 0"),
        (["--corpus-weight", "other=2"], "no corpus is named 'other'; they are endings"),
        (["--method", "magic"], "unknown method"),
        (["--against", "nothing.json"], "no such file or built-in model"),
        (["--stemming", "klingon"], "klingon"),
        (["--name", "a@b"], "no @"),
        (["--out", "no/such/folder.json"], "there is no folder"),
        (["--out", "endings.jsonl"], "would overwrite a corpus"),
    ],
)
def test_a_mistake_is_refused_before_any_work(endings_corpus, monkeypatch, flags, cause):
    monkeypatch.chdir(endings_corpus.parent)
    with pytest.raises(UserError, match=cause):
        run("train", endings_corpus, "--out", "model.json", *flags)
    assert list(endings_corpus.parent.iterdir()) == [endings_corpus]


def test_training_needs_no_extra(endings_corpus, tmp_path):
    hide = "import sys; sys.modules.update(dict.fromkeys(['scipy', 'cma', 'matplotlib']))"
    program = f"{hide}; from stream_app.cli.app import main; main()"
    command = [sys.executable, "-c", program, "train", endings_corpus, "--out", tmp_path / "a.json"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_trained_model_changes_a_running_workers_summaries(broker, start_worker, endings_corpus, tmp_path):
    [record] = made_up_records(1, seed=1)
    document = json.dumps({"text": record["text"], "options": {"max_sentences": 1}}).encode()
    start_worker(broker)
    produce(broker, broker.documents_topics[0], [document])
    [before] = (json.loads(each.value) for each in consume(broker, broker.summaries_topic, 1))

    out = tmp_path / "endings.json"
    assert run("train", endings_corpus, "--out", out, "--max-sentences", 1, "--no-standalone").exit_code == 0
    published = run_command(broker, "model", "publish", out, "--activate", "--wait")
    assert published.returncode == 0, published.stderr

    produce(broker, broker.documents_topics[0], [document])
    messages = [json.loads(each.value) for each in consume(broker, broker.summaries_topic, 2)]
    [after] = (message for message in messages if message != before)
    assert before["summary"] != after["summary"] == record["summaries"][0]
    assert after["model"] == read_model_file(out).id
