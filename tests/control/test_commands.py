import json

import pytest
from typer.testing import CliRunner

from stream_app.cli.app import build_app
from stream_app.cli.output import control_tables
from stream_app.control.history import HistoryEntry
from stream_app.errors import UserError
from stream_app.messages.status import WorkerStatus
from tests.fixtures.brokers import new_topics
from tests.fixtures.control import id_of, model
from tests.fixtures.workers import kafka_flags


def run(kafka, *arguments):
    flags = [*map(str, arguments), *kafka_flags(kafka)]
    return CliRunner().invoke(build_app(), flags, catch_exceptions=False).stdout.splitlines()


def test_a_rollout_from_the_command_line(broker, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(model("a")))
    assert run(broker, "model", "publish", tmp_path / "a.json", "--note", "trial") == [id_of("a")]
    (lead,) = run(broker, "model", "activate", "lead")
    run(broker, "model", "route", "source=a=b", "a")
    run(broker, "model", "canary", "a", "--share", "0.5")
    run(broker, "model", "shadow", "a")
    run(broker, "model", "canary", "--off")
    assert [json.loads(line) for line in run(broker, "model", "list")] == [
        {"model": id_of("a"), "offset": 0, "roles": ["shadow", "source=a=b"]},
        {"model": lead, "offset": 1, "roles": ["default"]},
    ]
    assert run(broker, "model", "rollback") == []
    history = [json.loads(line) for line in run(broker, "model", "history")]
    assert (len(history), history[0]["note"]) == (8, "trial")
    assert run(broker, "model", "status") == []


def test_a_watchlist_is_set_shown_and_cleared(embedded_kafka, tmp_path):
    (tmp_path / "names").write_text("Ada Quill\nנמל\n", encoding="utf-8")
    run(embedded_kafka, "watchlist", "set", tmp_path / "names")
    assert run(embedded_kafka, "watchlist", "show") == ["Ada Quill", "נמל"]
    run(embedded_kafka, "watchlist", "clear")
    assert run(embedded_kafka, "watchlist", "show") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("publish absent.json", "no such file"),
        ("route Hebr lead", "script=CODE"),
        ("route lang=he", "either a model or --off"),
        ("shadow lead --off", "either a model or --off"),
    ],
)
def test_a_mistake_in_the_arguments_needs_no_broker(arguments, cause):
    with pytest.raises(UserError, match=cause):
        run(None, "model", *arguments.split())


@pytest.mark.slow
def test_a_change_creates_the_control_topic_and_a_question_does_not(apache_kafka_address):
    kafka = new_topics(apache_kafka_address, create=False)
    with pytest.raises(UserError, match="does not exist"):
        run(kafka, "model", "list")
    with pytest.raises(UserError, match="no worker is live"):
        run(kafka, "model", "activate", "lead", "--wait")
    assert len(run(kafka, "model", "list")) == 1


def test_text_from_the_topics_stays_text_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(control_tables, "printed_json", lambda *_: False)
    hostile = "[red]\x1b[2J"
    control_tables.show_history([HistoryEntry(0, 2**63 - 1, "activate x", hostile)], as_json=False)
    workers = [WorkerStatus(worker=name, control_offset=0, model=hostile, warnings=["gap"]) for name in "ab"]
    control_tables.show_workers(workers, as_json=False)
    shown = capsys.readouterr().out
    assert (shown.count("[red]"), shown.count("Warning: gap")) == (3, 1)
    assert "\x1b[2J" not in shown
