"""Scores on the public corpora in ../shared may not fall unnoticed. Raise a floor when its score rises."""

import os
import re
import shlex
import subprocess

import pytest

from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import COMMAND

pytestmark = pytest.mark.slow

# A scorer's command line, and bounds on the figures that it prints. Each pattern's group is one figure,
# taken from the last line that matches. The scores are deterministic, so the bounds are close.
BOUNDS = {
    "watch.py data/names": [
        (r"recall ([\d.]+)", ">=", 96),
        (r"precision ([\d.]+)", ">=", 96),
        *(
            (rf"{name} +\d+ +([\d.]+)%", ">=", 92.5)
            for name in ("cs", "de", "en", "fi", "he", "hr", "ru", "tr")
        ),
    ],
    "score.py summaries data/summaries/test": [
        (r"R-1 ([\d.]+),", ">=", 1.09),
        (r"R-2 ([\d.]+);", ">=", 1.12),
        (r"ahead on (\d+)", ">=", 12),
    ],
    "score.py summaries data/summaries/test -- --model muse": [
        (r"R-1 ([\d.]+),", ">=", 1.085),
        (r"R-2 ([\d.]+);", ">=", 1.2),
    ],
    "score.py headlines data/headlines/test": [
        (r"R-1 ([\d.]+),", ">=", 1.16),
        (r"R-2 ([\d.]+);", ">=", 1.215),
        (r"ahead on (\d+)", ">=", 4),
    ],
    "coherence.py pronouns data/pronouns": [
        (r"([\d.]+)% faulty", "<=", 2.5),
        (r"(\d+)% of the budget", ">=", 87),
    ],
    "coherence.py quotes data/headlines/test": [
        (r"([\d.]+)% faulty", "<=", 0.5),
        (r"(\d+)% of the budget", ">=", 81),
    ],
    "stories.py clusters data/stories": [
        (r"gvc.en +\d+ +([\d.]+)", ">=", 94),
        (r"meantime.* ([\d.]+)", ">=", 94),
        (r"wikinews.* ([\d.]+)", ">=", 70),
        (r"itn.* ([\d.]+)", ">=", 41),
    ],
    "grammar.py data/trees/test": [
        (r"well-formed ([\d.]+)", ">=", 65),
        (r"garbled ([\d.]+)", "<=", 13.4),
        (r"fill ([\d.]+)", ">=", 85.5),
    ],
}


@pytest.mark.parametrize("scorer", BOUNDS)
def test_scores_stay_within_their_bounds(shared, scorer):
    script, *arguments = shlex.split(scorer)
    done = subprocess.run(
        [COMMAND[0], "-B", f"tools/{script}", *arguments],
        cwd=shared,
        env={**os.environ, "MUSE_STREAM": shlex.join(COMMAND), "PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    print(done.stdout)
    # cases.py exits with 1 while any case fails, so only a missing figure shows that a scorer broke.
    misses = []
    for pattern, relation, bound in BOUNDS[scorer]:
        figures = re.findall(pattern, done.stdout)
        assert figures, f"no {pattern} in the output: {done.stderr}"
        figure = float(figures[-1])
        if not {">=": figure >= bound, "<=": figure <= bound}[relation]:
            misses.append(f"{pattern} is {figure}, and must be {relation} {bound}")
    assert misses == []
