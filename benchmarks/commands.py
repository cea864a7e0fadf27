"""The `muse-stream` command from outside."""

import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import USUAL_CHARS
from benchmarks.timing import print_table, ratio, seconds_each, spread
from stream_app.cli import other_cores


def _seconds(*arguments, text=b"", **variables):
    began = time.perf_counter()
    command = [sys.executable, "-m", "stream_app", *map(str, arguments)]
    subprocess.run(command, input=text, stdout=subprocess.DEVNULL, env=os.environ | variables, check=True)
    return time.perf_counter() - began


def cpu_each(documents, *flags):
    """The CPU seconds of `muse-stream summarize` for each document, without those of its start."""

    def run(lines):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        _seconds("summarize", "--jobs", 1, *flags, text=b"\n".join(lines))
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return (run(documents) - run(documents[:10])) / (len(documents) - 10)


def against_lede(messages, count=10_000):
    """By CPU time, without the start. The titles are left out, because one that fits is the headline."""
    from benchmarks.peers import summary_by

    texts = [json.loads(message)["text"] for message in messages]
    lines = [json.dumps({"text": text}, ensure_ascii=False).encode() for text in texts]
    many = list(itertools.islice(itertools.cycle(lines), count))
    _seconds("summarize", text=b"\n".join(lines))
    times = {"summarize": [], "summarize --summary-only": [], "lede": []}
    for _ in range(3):
        times["summarize"].append(cpu_each(many))
        times["summarize --summary-only"].append(cpu_each(many, "--summary-only"))
        times["lede"].append(seconds_each(lambda text: summary_by("lede", text, USUAL_CHARS), texts, least=2))
    rows = [
        [name, spread([1 / each for each in seconds], 0), ratio(times["lede"], seconds, 1)]
        for name, seconds in times.items()
    ]
    print_table("Through the command", ["Job", "Documents a second", "Times lede"], rows)


def start(messages):
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        cold = _seconds("summarize", text=messages[0], MUSE_STREAM_CACHE_DIR=empty)
        other_cores.wait(Path(empty))
        compiled = time.perf_counter() - began
        first = [_seconds("summarize", text=messages[0], MUSE_STREAM_CACHE_DIR=empty) for _ in range(7)]
    rows = [
        ["--help", spread([_seconds("--help") for _ in range(7)])],
        ["first summary", spread(first)],
        ["first summary, nothing compiled", f"{cold:.1f}"],
        ["until all is compiled", f"{compiled:.1f}"],
    ]
    print_table("Start", ["Command", "Seconds"], rows)


def cores(messages, count=40_000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "documents.jsonl"
        path.write_bytes(b"\n".join(itertools.islice(itertools.cycle(messages), count)))
        _seconds("summarize", text=messages[0])
        one, two = zip(
            *([_seconds("summarize", path, "--jobs", jobs) for jobs in (1, 2)] for _ in range(3)), strict=True
        )
    rows = [[spread(one, 1), spread(two, 1), ratio(one, two)]]
    print_table(f"summarize, {count:,} documents", ["One job, s", "Two jobs, s", "Faster by"], rows)
