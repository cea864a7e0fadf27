"""Every built-in model and the peers, each with as many characters as the document's references have."""

import sys

import numpy as np

from benchmarks.peers import summary_by
from benchmarks.timing import print_table
from stream_app.models.model_file import BUILT_IN, load_model
from stream_app.training.corpora.example import Length
from stream_app.training.corpora.reader import CorpusReader
from stream_app.training.scoring.comparison import F1, score_systems
from stream_app.training.scoring.systems import Answer, Task, from_model, opening


def _from_peer(name):
    return lambda example, task: Answer(
        summary_by(name, example.text.source, task.options(example).max_chars)
    )


def quality(paths):
    examples = CorpusReader(sys.exit).read(paths, ["summaries"])
    systems = {
        "opening": opening,
        **{name: from_model(load_model(name)) for name in BUILT_IN if not name.endswith("-parser")},
        **{name: _from_peer(name) for name in ("sumy LexRank, bare", "sumy TextRank, bare", "summa", "lede")},
    }
    scores = score_systems(examples, systems, Task(length=Length(match_references=True)), F1)
    corpora = np.array([example.corpus for example in examples])
    means = {
        name: np.array([each[corpora == one].mean(0) for one in np.unique(corpora)])
        for name, each in scores.items()
    }
    ratios = {name: each / means["opening"] for name, each in means.items()}
    rows = [
        [name, *(f"{value:.3f}" for value in each.mean(0)), f"{(each[:, 0] > 1).sum()} of {len(each)}"]
        for name, each in ratios.items()
    ]
    print_table("F1 against the opening", ["Summarizer", "ROUGE-1", "ROUGE-2", "Corpora ahead"], rows)
