import json
import subprocess
import sys

from stream_app import StoryTracker, summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.messages.document import Document, Options
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline

# Runs the command and a worker's warm-up, then prints the packages whose kernels have machine code.
LOADED_KERNELS = """
import gc, sys
from numba.core.dispatcher import Dispatcher
from stream_app import load_model
from stream_app.cli.app import main
from stream_app.pipeline import warm_up
try:
    main()
finally:
    warm_up(load_model(), summary_only=True)
    loaded = [each for each in gc.get_objects() if issubclass(type(each), Dispatcher) and each.overloads]
    print(*{each.py_func.__module__ for each in loaded})
"""


def test_the_summary_is_the_same_without_headline_and_keywords():
    for story in load_stories():
        assert summarize(story, summary_only=True) == summarize(story) | {"headline": "", "keywords": []}


def test_a_documents_own_option_goes_over_the_default():
    pipeline, text = Pipeline(load_model(), Options(summary_only=True)), load_stories()[0]["text"]
    assert not pipeline.run(Document(text=text, options=Options(max_words=9))).message["headline"]
    assert pipeline.run(Document(text=text, options=Options(summary_only=False))).message["headline"]


def test_the_flag_loads_no_kernel_of_headlines_or_keywords():
    command = [sys.executable, "-c", LOADED_KERNELS, "summarize", "--summary-only"]
    done = subprocess.run(
        command, input=json.dumps(load_stories()[0]), capture_output=True, text=True, check=True
    )
    summary, modules = done.stdout.splitlines()
    assert json.loads(summary)["keywords"] == []
    assert "stream_app.text." in modules
    assert not [each for each in (".headlines.", ".keywords.", ".syntax.") if each in modules]


def test_a_story_still_has_a_headline():
    text = "The ferry left Port Eldon on Monday."
    assert (
        StoryTracker(summary_only=True).add({"title": "Ferry leaves", "text": text})["headline"]
        == "Ferry leaves"
    )
    assert StoryTracker(summary_only=True).add(text)["headline"] == text
