import json
import os
import subprocess
import sys

import pytest

from stream_app import summarize
from stream_app.cli.demo.stories import load_stories

pytestmark = pytest.mark.slow


def run(*arguments, text="", **variables):
    unset = ("MUSE_STREAM_CACHE_DIR", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | variables
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, env=environment, check=True)


def test_with_no_home_to_write_in_it_says_that_it_compiles_and_does_so_once(tmp_path):
    story = load_stories()[0]
    (tmp_path / "file").touch()
    homeless = {"HOME": str(tmp_path / "file"), "TMPDIR": str(tmp_path)}
    first, second = (run("stream_app", "summarize", text=json.dumps(story), **homeless) for _ in "12")
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert json.loads(first.stdout) == json.loads(second.stdout) == summarize(story)
