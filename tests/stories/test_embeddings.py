import sys

import numpy as np
import pytest

from stream_app import SentenceEncoder, StoryTracker
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.state.records import SavedState
from tests.fixtures.stories import BANK, CHINESE, HEBREW, sign

ENGLISH = "The new city library opened to the public today, and thousands of readers came on the first day."


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    with pytest.raises(ValueError, match=r"^[^\n]*muse-stream\[embeddings\]'$"):
        SentenceEncoder("any")


def test_embeddings_are_restored_with_their_stories():
    def encoder(text):
        return np.resize(np.float32([1, 1] if "library" in text or "图书馆" in text else [1, -1]), 64)

    engine, saved = StoryEngine(StorySettings()), SavedState()
    first = engine.add(sign(CHINESE, encoder=encoder))
    for change in first.changes:
        saved.apply(*change)
    english = sign({"id": 1, "text": ENGLISH}, encoder=encoder)
    assert StoryEngine(StorySettings(), saved).add(english).event["story"] == first.event["story"]


@pytest.mark.slow
def test_the_encoder_links_languages_that_share_no_name(encoder_folder):
    for encoder, size in ((None, 1), (SentenceEncoder(encoder_folder), 2)):
        tracker = StoryTracker(encoder=encoder)
        assert [tracker.add(each)["size"] for each in (CHINESE, HEBREW, BANK, ENGLISH)] == [1, 1, 1, size]


@pytest.mark.slow
def test_a_folder_without_a_model_gets_one_line(encoder_folder, tmp_path):
    with pytest.raises(ValueError, match=r"^cannot load [^\n]*config\.json'$"):
        SentenceEncoder(str(tmp_path))
