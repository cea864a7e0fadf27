"""The `muse-stream` command from outside, by the wall clock."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import print_table, ratio, spread


def _seconds(*arguments, text=b"", **variables):
    began = time.perf_counter()
    command = [sys.executable, "-m", "stream_app", *map(str, arguments)]
    subprocess.run(command, input=text, stdout=subprocess.DEVNULL, env=os.environ | variables, check=True)
    return time.perf_counter() - began


def start(messages):
    with tempfile.TemporaryDirectory() as empty:
        cold = _seconds("summarize", text=messages[0], MUSE_STREAM_CACHE_DIR=empty)
        first = [_seconds("summarize", text=messages[0], MUSE_STREAM_CACHE_DIR=empty) for _ in range(7)]
    rows = [
        ["--help", spread([_seconds("--help") for _ in range(7)])],
        ["first summary", spread(first)],
        ["first summary, nothing compiled", f"{cold:.1f}"],
    ]
    print_table("Start", ["Command", "Seconds"], rows)


def cores(messages, count=100_000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "documents.jsonl"
        path.write_bytes(b"\n".join(itertools.islice(itertools.cycle(messages), count)))
        _seconds("summarize", text=messages[0])
        one, two = zip(
            *([_seconds("summarize", path, "--jobs", jobs) for jobs in (1, 2)] for _ in range(3)), strict=True
        )
    rows = [[spread(one, 1), spread(two, 1), ratio(one, two)]]
    print_table(f"summarize, {count:,} documents", ["One job, s", "Two jobs, s", "Faster by"], rows)
