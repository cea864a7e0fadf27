"""Stores the files that this checkout makes in releases/NAME. `make release-files` runs it.

The documents are the demo's stories, which are model-written fiction.
"""

import json
import os
import shutil
import sys
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from stream_app import summarize
from tests.compatibility import reading
from tests.compatibility.names import static_names
from tests.compatibility.reading import ASSESSORS, new_broker, output, stored_record
from tests.fixtures.brokers import consume, produce
from tests.golden.outputs import DOCUMENTS, built_in_models

PARSER = os.environ.get("MUSE_STREAM_PARSER")
# Thai marks no sentence ends, so better splitting would renumber its sentences.
STORIES = [each for each in DOCUMENTS if each.get("lang") not in (None, "th")]
TRAINING = {
    "muse": "--method muse",
    "muse-stemmed": "--method muse --stop-words auto --stemming auto --node-rank pagerank",
    "coverage": "--method coverage",
    "uam": "--method uam",
    "headline": "--method headline",
    "parser": "--method parser",
    "background": "--method background",
}
CHANGES = (
    "model publish {models}/muse.json --activate --note first",
    "model publish {models}/coverage.json",
    "model publish {models}/uam.json",
    "model publish {models}/headline.json",
    "model publish {models}/background.json",
    "model activate {coverage}",
    "model activate {uam}",
    "model rollback --note undo",
    "model route script=Hebr {muse}",
    "model route lang=ru {background}",
    "model route source=harbour-wire {uam}",
    "model route lang=es {uam}",
    "model route lang=es --off",
    "model canary {headline} --share 0.4",
    "model shadow {muse}",
    "watchlist set {watchlist}",
)


def write_lines(file, records):
    file.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records), "utf-8")


def train_models(release, scratch):
    corpus = []
    for story in STORIES:
        summary = summarize(story, "textrank", max_sentences=2)["summary"]
        corpus.append({**story, "title": None, "summaries": [summary], "headlines": [story["title"]]})
    write_lines(scratch / "stories.jsonl", corpus)
    # A background needs thousands of words in one language.
    sentences = STORIES[0]["text"].split(". ")
    parts = (". ".join(part) for size in (4, 5) for part in combinations(sentences, size))
    write_lines(scratch / "background.jsonl", [{"lang": "en", "text": text} for text in parts])
    (release / "models").mkdir()
    for name, flags in TRAINING.items():
        quick = ["--held-out", 0, "--population", 8, "--generations", 2, "--max-sentences", 2]
        out = release / "models" / f"{name}.json"
        source = scratch / ("background.jsonl" if name == "background" else "stories.jsonl")
        output(None, "train", source, "--out", out, *quick, *flags.split())


def write_topics(release, scratch, ids):
    (watchlist := scratch / "watchlist.txt").write_text("Marrow Island\nмост\n", encoding="utf-8")
    places = {**ids, "models": release / "models", "watchlist": watchlist}
    with new_broker() as kafka:
        for change in CHANGES:
            output(kafka, *(word.format(**places) for word in change.split()))
        bad = [b'{"text": "cut', b'{"text": "\xff"}', b'{"text": "A pier.", "options": {"max_words": 0}}']
        produce(kafka, "muse.documents", bad, key=b"k", partition=2, headers=[("trace", b"abc")])
        with reading.running_worker(kafka, scratch):
            letters = consume(kafka, "muse.dead-letters", len(bad))
        write_lines(release / "dead-letters.jsonl", map(stored_record, letters))
        write_lines(release / "control.jsonl", map(stored_record, consume(kafka, "muse.control")))


def write_marks(release, scratch):
    """Both assessors finish one document, and leave a draft of the other."""
    write_lines(corpus := scratch / "to-mark.jsonl", STORIES[:2])
    with new_broker() as kafka, reading.running_console(kafka, scratch, "--corpus", corpus) as console:
        for number, name in enumerate(ASSESSORS):
            documents = console.get("marking/queue", assessor=name)["open"]["documents"]
            chosen = [0, 2 + number]
            for document in documents:
                for index in chosen:
                    console.post(
                        "marking/choose", key=document["key"], assessor=name, sentence=index, chosen=True
                    )
            assert console.post("marking/finish", key=documents[0]["key"], assessor=name, chosen=chosen)[
                "finished"
            ]
    shutil.move(scratch / "marks.sqlite", release / "marks.db")


def record(release, scratch):
    write_lines(release / "documents.jsonl", STORIES)
    train_models(release, scratch)
    # A release may change what `default` stands for.
    names = [
        *(f"{name}.json" for name in TRAINING),
        *(name for name in built_in_models() if name != "default"),
    ]
    models = {name: reading.read_model(release, name, PARSER) for name in names}
    write_topics(release, scratch, {name: models[f"{name}.json"]["id"] for name in TRAINING})
    write_marks(release, scratch)
    control, worker_names = reading.read_control_log(release, scratch)
    marks, console_names = reading.read_marks(release, scratch)
    letters = reading.read_dead_letters(release)
    expected = {"models": models, "control": control, "dead_letters": letters, "marks": marks}
    (release / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n", "utf-8")
    (release / "names.txt").write_text(
        "\n".join(sorted(static_names() | worker_names | console_names)) + "\n"
    )


if __name__ == "__main__":
    target = Path(__file__).with_name("releases") / sys.argv[1]
    if target.exists():
        sys.exit(f"{target} exists already, and a release's files are never rewritten")
    with TemporaryDirectory() as folder:
        (made := Path(folder, "release")).mkdir()
        record(made, Path(folder))
        shutil.copytree(made, target)
