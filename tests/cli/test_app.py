import re
import subprocess
import sys

import pytest
from typer.main import get_command

from stream_app.cli.app import build_app
from stream_app.cli.output.terminal import harmless
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import run_command


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["sumarize"], "summarize"), (["tail", "--cont\x1b"], "--cont"), (["tail", "--count", "x"], "--count")],
)
def test_a_usage_mistake_gets_one_line(arguments, cause):
    done = run_command(None, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.removesuffix("\n").isprintable()
    assert cause in done.stderr


def test_version():
    assert re.fullmatch(r"muse-stream \d+\.\d+\S*\n", run_command(None, "--version").stdout)


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "stream_app"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "summarize" in done.stdout
    assert "typer" in imported
    assert not imported & {"aiokafka", "faust", "numba", "numpy", "pydantic"}


@pytest.mark.parametrize("name", ["demo", "summarize", "send", "tail"])
def test_every_flag_is_also_a_variable(name):
    for option in get_command(build_app()).commands[name].params:
        if (flag := option.opts[0]).startswith("--"):
            assert option.envvar == "MUSE_STREAM_" + flag[2:].upper().replace("-", "_")


def test_harmless_keeps_the_marks_that_scripts_need():
    assert harmless("a\r\nb\x9b\u2067c\ud800") == "a b\ufffdc\ufffd"
    assert harmless("می\u200cرود \u200f👩\u200d🚒") == "می\u200cرود \u200f👩\u200d🚒"
