"""How long `train` takes with the paper's settings, and how a generation grows with the corpus.

python benchmarks/training.py ../shared/data/summaries/train/orangesum.fr.jsonl.gz
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median

from stream_app.messages.analyzed import analyze_document
from stream_app.training.corpora.example import Example
from stream_app.training.corpora.reader import CorpusReader
from stream_app.training.optimizers.search import Search
from stream_app.training.settings import Settings
from stream_app.training.trainer import fit

GENERATIONS = 6


def time_command(examples: list[Example], folder: Path) -> None:
    """The whole command, from start to exit, on all the documents."""
    corpus, out = folder / "corpus.jsonl", folder / "model.json"
    records = (
        {"title": each.analyzed.document.title, "text": each.text.source, "summaries": each.summaries}
        for each in examples
    )
    corpus.write_text("".join(json.dumps(record) + "\n" for record in records))
    command = [sys.executable, "-m", "stream_app", "train", corpus, "--out", out, "--held-out", "0"]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    generations = len(json.loads(out.read_text())["training"]["convergence"])
    print(f"train, {len(examples)} documents, {generations} generations")
    print(f"  {seconds:.1f} s (target: under 30 for 500), {usage.ru_utime + usage.ru_stime:.1f} s of CPU")
    print(f"  {megabytes:.0f} MB at the peak (target: under 1000)")


def generation_seconds(examples: list[Example]) -> tuple[float, float]:
    """The median wall and CPU time from one generation to the next."""
    marks: list[tuple[float, float]] = []

    def mark(line: str) -> None:
        if line.startswith("generation"):
            marks.append((time.perf_counter(), time.process_time()))

    fit(examples, Settings(search=Search(generations=GENERATIONS, patience=GENERATIONS)), progress=mark)
    wall, cpu = (
        median(after - before for before, after in pairwise(clock)) for clock in zip(*marks, strict=True)
    )
    return wall, cpu


def copies(examples: list[Example], count: int) -> list[Example]:
    """Each is analysed anew, so that no two share memory."""
    repeated = islice(cycle(examples), count)
    return [
        Example(each.corpus, analyze_document(each.analyzed.document), each.summaries) for each in repeated
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--documents", type=int, default=500)
    arguments = parser.parse_args()
    examples = CorpusReader(sys.exit).read(arguments.corpus, ["summaries"])[: arguments.documents]
    small = generation_seconds(examples)  # This also leaves the kernels compiled for the command.
    with tempfile.TemporaryDirectory() as folder:
        time_command(examples, Path(folder))
    large = generation_seconds(copies(examples, 10 * len(examples)))
    print(f"a generation, {len(examples)} and {10 * len(examples)} documents (target: at most 12 times)")
    for clock, few, many in zip(("wall", "CPU"), small, large, strict=True):
        print(f"  {clock}: {few:.2f} s and {many:.2f} s, {many / few:.1f} times")


if __name__ == "__main__":
    main()
