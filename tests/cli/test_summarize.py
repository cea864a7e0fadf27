import json
import os
import pty
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest

from stream_app.cli import summary_job
from stream_app.cli.demo.stories import STORIES_FILE, load_stories
from stream_app.messages.reader import DocumentReader
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from stream_app.sources.record import Record
from tests.fixtures.brokers import wait_for
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import COMMAND, run_command

# Large enough to start the other processes, and quick to summarize.
PADDED = json.dumps({"text": "The ferry is late.", "padding": "x" * 300_000}).encode() + b"\n"


def summarize(*arguments, **settings):
    done = run_command(None, "summarize", *arguments, **settings)
    return done, [json.loads(line) for line in done.stdout.split("\n")[:-1]]


@contextmanager
def running(*arguments, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    command = [*COMMAND, "summarize", *arguments]
    with subprocess.Popen(command, cwd=ROOT, bufsize=0, process_group=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def converse(process, lines):
    """Send each line only after the answer to the one before."""
    for number in range(1, lines + 1):
        process.stdin.write(PADDED)
        assert json.loads(process.stdout.readline())["id"] == number


def complaints(process):
    return [line for line in process.stderr.read().decode().splitlines() if "ompiling" not in line]


def test_bad_lines_are_named_and_the_rest_are_summarized_in_order():
    done, summaries = summarize(
        stdin='{"text": "A"}\n{"text": ""}\n{"text": "B", "meta": 18446744073709551617}\n'
    )
    assert [(each["id"], each["summary"]) for each in summaries] == [(1, "A"), (3, "B")]
    assert summaries[1]["meta"] == 2**64 + 1
    assert done.returncode == 1
    assert done.stderr.endswith('muse-stream: stdin, line 2: "text" is empty\n')


def test_settings_apply_to_documents_that_give_no_length_and_ids_name_their_files(tmp_path):
    text = load_stories()[0]["text"]
    (tmp_path / "a.jsonl").write_text(json.dumps({"body": text, "options": {"ratio": 1}}))
    (tmp_path / "b.txt").write_text(text)
    settings = {"MUSE_STREAM_MAX_SENTENCES": "2", "MUSE_STREAM_FIELD": "text=body title=heading"}
    done, (own, default) = summarize(tmp_path, "--model", "lead", env=settings)
    assert done.returncode == 0
    assert (own["id"], len(own["sentences"])) == (f"{tmp_path}/a.jsonl:1", own["sentence_count"])
    assert [sentence["index"] for sentence in default["sentences"]] == [0, 1]


def test_several_processes_give_the_same_output_and_errors_as_one(tmp_path):
    path = tmp_path / "many.jsonl"
    path.write_bytes(b"".join(STORIES_FILE.read_bytes() + b'{"text": "A"}\nbad\n' for _ in range(60)))
    (one, summaries), (three, _) = (summarize(path, "--jobs", jobs) for jobs in (1, 3))
    assert len(summaries) == 60 * (len(load_stories()) + 1)
    assert one.stdout == three.stdout
    assert three.stderr.count("not valid JSON") == 60
    assert one.stderr.endswith(three.stderr)


def test_a_slow_pipe_is_answered_line_by_line_and_ctrl_c_ends_it_quietly():
    with running("--jobs", "2") as process:
        converse(process, 5)
        assert len(psutil.Process(process.pid).children()) == 2
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), complaints(process)) == (130, [])


@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly():
    with running("--jobs", "2") as process:
        converse(process, 4)
        process.stdout.close()
        process.stdin.write(PADDED)
        assert (process.wait(60), complaints(process)) == (1, [])


@pytest.mark.slow
def test_a_small_input_starts_no_process_and_those_of_a_large_one_end_with_their_parent():
    with running("--jobs", "2") as process:
        converse(process, 1)
        assert not psutil.Process(process.pid).children()
        process.stdin.write(PADDED * 2)
        wait_for(lambda: len(psutil.Process(process.pid).children()) == 2)
        process.kill()
        # The children share this pipe, so it ends only when they do.
        assert complaints(process) == []


def test_a_terminal_gets_prose_in_which_a_document_controls_nothing():
    controller, terminal = pty.openpty()
    document = {"id": "\x1b]0;x\x07", "text": "The [red]ferry[/red] \x1b[2J is \u202elate :smile:."}
    with running("--explain", stdout=terminal) as process:
        os.close(terminal)
        process.stdin.write(json.dumps(document).encode())
        process.stdin.close()
        shown = b""
        with os.fdopen(controller, "rb", buffering=0) as screen, suppress(OSError):
            while piece := screen.read(4096):
                shown += piece
    assert "The [red]ferry[/red] \ufffd[2J is late :smile:." in shown.decode()
    assert "POS_F=" in shown.decode()
    assert not any(control in shown.decode() for control in ("\x1b]0", "\x1b[2J", "\x07", "\u202e"))


def test_a_bug_costs_one_document_only(monkeypatch):
    monkeypatch.setattr(summary_job, "encode", lambda message: b"%d" % (1 // (message["id"] - 1)))
    job = summary_job.SummaryJob(DocumentReader(), Pipeline(load_model("lead")), False)
    lines, problems = job([Record("f", b'{"text": "A"}', line) for line in (1, 2)])
    assert (lines, problems.failures) == (b"1\n", ["f, line 1: the summarizer failed with ZeroDivisionError"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ratio", "nan"], "--ratio must be"),
        (["--field", "body"], "NAME=PATH"),
        (["--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_a_wrong_setting_gets_one_line(arguments, cause):
    done, _ = summarize(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
