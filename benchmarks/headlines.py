"""What headline and keywords add to a document's CPU time: `python benchmarks/headlines.py CORPUS`."""

import statistics
import sys
import time
from pathlib import Path

from stream_app.messages.model_file import load_model
from stream_app.messages.summary import encode, prepare, summarize_prepared, warm_up
from stream_app.training.corpus import CorpusReader

ROUNDS = 21
WORDS = range(300, 901)


def cpu_microseconds(documents, model, summary_only):
    start = time.process_time()
    for document in documents:
        encode(summarize_prepared(prepare(document), model, summary_only=summary_only))
    return (time.process_time() - start) / len(documents) * 1e6


def main(paths):
    model = load_model()
    warm_up(model)
    corpora = {}
    for example in CorpusReader(print).read(map(Path, paths)):
        if len(example.text.terms) in WORDS:
            corpora.setdefault(example.corpus, []).append(example.prepared.document)
    print(f"{'corpus':24}{'documents':>10}{'summary, µs':>13}{'all, µs':>9}{'added':>7}  quartiles")
    for name, documents in corpora.items():
        # In turns, so that a busy machine slows both alike.
        rounds = [[cpu_microseconds(documents, model, only) for only in (True, False)] for _ in range(ROUNDS)]
        summary, whole = map(statistics.median, zip(*rounds, strict=True))
        low, middle, high = statistics.quantiles(whole / summary - 1 for summary, whole in rounds)
        print(
            f"{name:24}{len(documents):10}{summary:13.0f}{whole:9.0f}{middle:7.0%}  {low:.0%} to {high:.0%}"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
