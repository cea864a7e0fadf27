"""Measures muse-stream on your own documents. Run it on an idle machine; docs/performance.md explains."""

import argparse
import os
import platform
import sys
from pathlib import Path

# Before numpy loads: a peer's idle BLAS threads would spin, and count as the next job's CPU time.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import commands, limits, speed
from benchmarks.articles import read_articles
from benchmarks.watchlists import watchlists

OFFLINE = (
    "command",
    "peers",
    "scripts",
    "stages",
    "watchlists",
    "models",
    "growth",
    "worst",
    "start",
    "cores",
)


def _kafka(messages, backlog):
    from benchmarks.kafka import measure

    measure(messages, backlog=backlog)


def _quality(paths):
    from benchmarks.quality import quality

    quality(paths)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of documents")
    parser.add_argument(
        "--only", nargs="+", choices=(*OFFLINE, "kafka", "quality"), default=(*OFFLINE, "kafka")
    )
    parser.add_argument("--any-length", action="store_true", help="not only articles of 300 to 900 words")
    parser.add_argument("--backlog", type=int, default=50_000, help="documents in the worker's memory run")
    arguments = parser.parse_args()
    sets = read_articles(arguments.corpus, arguments.any_length)
    if not sets:
        sys.exit("no article has 300 to 900 words; try --any-length")
    name, messages = next(iter(sets.items()))
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores. The main set is {name}.")
    parts = {
        "command": lambda: commands.against_lede(messages),
        "peers": lambda: speed.peers(messages),
        "scripts": lambda: speed.scripts(sets),
        "stages": lambda: speed.stages(messages),
        "watchlists": lambda: watchlists(sets),
        "models": lambda: speed.models(messages, os.environ.get("MUSE_STREAM_PARSER")),
        "growth": lambda: limits.growth(messages),
        "worst": limits.worst_cases,
        "start": lambda: commands.start(messages),
        "cores": lambda: commands.cores(messages),
        "kafka": lambda: _kafka(messages, arguments.backlog),
        "quality": lambda: _quality(arguments.corpus),
    }
    for part in arguments.only:
        parts[part]()


if __name__ == "__main__":
    main()
