"""The story stage with many live stories: python -m benchmarks.stories CORPUS [--stories N]

No open corpus has 100,000 events. So each story's words are drawn from the corpus's by their frequency,
and it gets invented names. A tenth of the documents follow up a recent story, and a tenth are copies.
"""

import argparse
import json
import multiprocessing
import pickle
import random
import re
import resource
import tempfile
import time
from collections import deque
from itertools import count, islice
from pathlib import Path

from benchmarks.articles import read_articles
from benchmarks.timing import print_table, seconds_each
from stream_app.messages.codecs import exact_json
from stream_app.messages.document import Document
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.builder import make_signature
from stream_app.stories.signatures.signature import Signature
from stream_app.stories.state.records import SavedState

SENTENCES, WORDS, NAMES = 18, 19, 8
FOLLOW_UPS, COPIES = 0.1, 0.1
BATCH, TIMED_BATCHES = 500, 8


def invented_news(words):
    chance, recent = random.Random(0), deque(maxlen=300)

    def sentence(names):
        chosen = chance.choices(words, k=WORDS - 3) + chance.sample(names, 2) + [str(chance.randrange(500))]
        chance.shuffle(chosen)
        return f"The {' '.join(chosen)}."

    for number in count():
        kind = chance.random() if recent else 1
        if kind < COPIES:
            names, sentences = chance.choice(recent)
            sentences = sentences[: SENTENCES * 3 // 4]
        elif kind < COPIES + FOLLOW_UPS:
            names, earlier = chance.choice(recent)
            sentences = [sentence(names) if chance.random() < 0.7 else each for each in earlier]
        else:
            names = ["".join(chance.choices("abdefgiklmnoprstuvz", k=7)).title() for _ in range(NAMES)]
            sentences = [sentence(names) for _ in range(SENTENCES)]
            recent.append((names, sentences))
        title = " ".join(sentences[0].split()[1:9])
        url = f"https://news.example/world/2026/{number}"
        yield Document(
            id=f"a-{number}", title=title, text=" ".join(sentences), url=url, published=1.7e9 + number
        )


def peak_megabytes():
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)


def grow(words, stories, changelog):
    """Times decoding a signature, adding it and encoding the event, at a tenth of the stories and at all."""
    engine, pipeline, news = StoryEngine(StorySettings()), Pipeline(load_model()), invented_news(words)
    costs, rows, written = deque(maxlen=TIMED_BATCHES), [], 0
    for goal in (stories // 10, stories):
        while len(engine.store.stories) < goal and not engine.evicted:
            values = [make_signature(pipeline.run(each)).encode() for each in islice(news, BATCH)]
            changes, began = [], time.process_time()
            for value in values:
                outcome = engine.add(Signature.decode(value))
                exact_json.dumps(outcome.event)
                changes += outcome.changes
            costs.append((time.process_time() - began) / BATCH)
            written = sum(len(key) + len(value or b"") for key, value in changes) // BATCH
            pickle.dump(changes, changelog)
        store, rate = engine.store, round(len(costs) / sum(costs))
        memory = f"{peak_megabytes()} ({store.memory / 1e6:.0f})"
        rows.append((len(store.stories), len(store.documents), rate, memory, len(values[0]), written))
    head = ("Stories", "Documents", "A second", "Peak MB (estimate)", "Signature bytes", "Changelog bytes")
    print_table("The story stage", head, rows)


def restore(path):
    began, saved = time.process_time(), SavedState()
    with Path(path).open("rb") as changelog:
        while changelog.peek():
            for key, value in pickle.load(changelog):
                saved.apply(key, value)
    stories = len(StoryEngine(StorySettings(), saved).store.stories)
    print(f"\nRestored {stories:,} stories in {time.process_time() - began:.1f} s and {peak_megabytes()} MB.")


def build(words, stories, path):
    with Path(path).open("wb") as changelog:
        grow(words, stories, changelog)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stories", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of documents")
    parser.add_argument("--stories", type=int, default=100_000)
    arguments = parser.parse_args()
    articles = [json.loads(each) for each in next(iter(read_articles(arguments.corpus).values()))]
    words = [word for article in articles for word in re.findall(r"\w+", article["text"].lower())]
    pipeline, documents = Pipeline(load_model()), [Document(**article) for article in articles]
    summarized = [pipeline.run(document) for document in documents]
    make_signature(summarized[0])
    summary, signature = seconds_each(pipeline.run, documents), seconds_each(make_signature, summarized)
    print(
        f"An article's summary takes {summary * 1e6:.0f} µs, and its signature {signature * 1e6:.0f} µs more."
    )
    # Each part has a process of its own, so that the peak memory is that part's.
    with tempfile.NamedTemporaryFile() as file:
        for job, values in ((build, (words, arguments.stories, file.name)), (restore, (file.name,))):
            process = multiprocessing.get_context("spawn").Process(target=job, args=values)
            process.start()
            process.join()


if __name__ == "__main__":
    main()
