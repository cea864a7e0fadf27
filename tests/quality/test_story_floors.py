"""Floors for what the scorers in ../shared do not measure. The scores are deterministic."""

import pytest

from benchmarks.story_quality import copies_found, hidden_article, read_documents

pytestmark = pytest.mark.slow


def test_reprints_are_found_in_every_script(shared):
    files = sorted((shared / "data/summaries/train").glob("*.jsonl.gz"))
    found, mistaken = copies_found([each for file in files for each in read_documents([file])[:40]])
    assert found >= 98 and mistaken <= 0.5


def test_story_summaries_foretell_a_hidden_article_better_than_the_opening(shared):
    one, two = hidden_article(read_documents([shared / "data/stories/gvc.en.jsonl.gz"]))
    assert one >= 1.06 and two >= 1.12
