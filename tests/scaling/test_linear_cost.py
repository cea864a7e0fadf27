"""A larger input takes more work and memory only in proportion. Both are counted, and nothing is timed."""

import json
import os
import random
import subprocess
import sys
import tracemalloc

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app.text import truncation
from tests.fixtures.requirements import ROOT
from tests.scaling.jobs import JOBS, PIECES, text_of

# Four times the input may take this many times the cost. A quadratic step would take sixteen.
MAX_WORK_FACTOR, MAX_MEMORY_FACTOR = 5, 7
# The search for a long summary compares sentences in tables of 64, so its small text must fill one.
SMALL_CHARS = dict.fromkeys(JOBS, 600) | {"long_limits": 1200}
patterns = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


def peak_bytes(job, text):
    tracemalloc.start()
    try:
        job(text)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("job", JOBS.values())
@settings(max_examples=8)
@given(patterns)
def test_memory_is_linear(job, pattern):
    job(text_of(pattern, 60))
    small, large = (peak_bytes(job, text_of(pattern, size)) for size in (10_000, 40_000))
    assert large <= MAX_MEMORY_FACTOR * small + 2**20


@pytest.mark.slow
def test_work_is_linear():
    seeded = random.Random(0)
    cases = [
        (job, pattern)
        for job in JOBS
        for pattern in ("The # sank. ", "# ", "".join(seeded.choices(PIECES, k=3)))
    ]
    process = subprocess.run(
        [sys.executable, "-m", "tests.scaling.count_work"],
        input=json.dumps([(*case, SMALL_CHARS[case[0]] * times) for case in cases for times in (1, 4)]),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=ROOT,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    counts = json.loads(process.stdout)
    factors = {
        case: large / small for case, small, large in zip(cases, counts[::2], counts[1::2], strict=True)
    }
    assert {case: factor for case, factor in factors.items() if factor > MAX_WORK_FACTOR} == {}


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 300)), min_size=1, max_size=4))
def test_graphemes_are_found_in_windows_with_the_same_result(runs):
    """The pattern may look back to the start of its text for each grapheme, so that distance is its work."""
    text, pattern, looked_back = "".join(piece * count for piece, count in runs), regex.compile(r"\X"), []

    class Counting:
        def finditer(self, window):
            for grapheme in pattern.finditer(window):
                looked_back.append(grapheme.end())
                yield grapheme

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(truncation, "_GRAPHEME", Counting())
        assert list(truncation.grapheme_ends(text)) == [each.end() for each in pattern.finditer(text)]
    assert sum(looked_back) <= 70 * len(text)
