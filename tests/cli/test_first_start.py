import json
import os
import subprocess
import sys

import pytest

from stream_app import summarize
from stream_app.cli import other_cores
from stream_app.cli.demo.stories import load_stories

pytestmark = pytest.mark.slow


def run(*arguments, text="", **variables):
    unset = ("MUSE_STREAM_CACHE_DIR", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | variables
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, env=environment, check=True)


def test_with_no_home_to_write_in_it_says_that_it_compiles_and_does_so_once(tmp_path):
    stories = load_stories()
    (tmp_path / "file").touch()
    homeless = {"HOME": str(tmp_path / "file"), "TMPDIR": str(tmp_path)}
    first = run("stream_app", "summarize", text=json.dumps(stories[0]), **homeless)
    assert (first.stderr.count("Compiling"), json.loads(first.stdout)) == (1, summarize(stories[0]))

    other_cores.wait(tmp_path / f"muse-stream-{os.getuid()}")
    # A kernel that the background processes left out would never be compiled for short inputs.
    options = ({}, {"max_chars": 40, "headline_chars": 20}, {"max_sentences": 1, "query": ["Eldon", "東京"]})
    documents = [story | {"options": each} for story in stories for each in options]
    documents += [{"id": story["id"], "text": story["text"]} for story in stories]
    later = run("stream_app", "summarize", text="\n".join(map(json.dumps, documents)), **homeless)
    assert later.stderr == ""
    assert list(map(json.loads, later.stdout.splitlines())) == list(map(summarize, documents))
