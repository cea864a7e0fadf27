"""The story stage with many live stories: python -m benchmarks.stories CORPUS [--stories N]

No open corpus has 100,000 events. So each story's words are drawn from the corpus's by their frequency,
and it gets invented names. A tenth of the documents follow up a recent story, and a tenth are copies.
"""

import argparse
import json
import math
import multiprocessing
import pickle
import random
import re
import tempfile
import time
from collections import deque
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
from stream_app.worker.stories.warm_up import warm_up_stories

SENTENCES, WORDS, NAMES = 18, 19, 8
FOLLOW_UPS, COPIES = 0.1, 0.1
BATCH, TIMED_BATCHES = 500, 8


def invented_news(words, batch):
    chance, recent = random.Random(batch), deque(maxlen=300)

    def sentence(names):
        chosen = chance.choices(words, k=WORDS - 3) + chance.sample(names, 2) + [str(chance.randrange(500))]
        chance.shuffle(chosen)
        return f"The {' '.join(chosen)}."

    for number in range(batch * BATCH, (batch + 1) * BATCH):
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


def sign_batch(job):
    pipeline = Pipeline(load_model())
    return [make_signature(pipeline.run(each)).encode() for each in invented_news(*job)]


def write_signatures(words, stories, path):
    """Made beforehand on every core, since that takes longer than all that is timed."""
    batches = math.ceil(stories / (1 - COPIES - FOLLOW_UPS) / BATCH) + 2
    with multiprocessing.Pool() as pool, path.open("wb") as file:
        for values in pool.imap(sign_batch, ((words, batch) for batch in range(batches)), chunksize=4):
            pickle.dump(values, file)


def read_batches(path):
    with path.open("rb") as file:
        while file.peek():
            yield pickle.load(file)


def peak_megabytes():
    """Unlike `ru_maxrss`, this leaves out what the parent process held."""
    return round(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6)


def run_stage(engine, values):
    """What the worker does with each signature. Returns the changes, and the CPU seconds for each."""
    changes, began = [], time.process_time()
    for value in values:
        outcome = engine.add(Signature.decode(value))
        exact_json.dumps(outcome.event)
        changes += outcome.changes
    return changes, (time.process_time() - began) / len(values)


def grow(stories, signatures, changelog):
    """Gives the rate over the last batches before a tenth of the stories, and before all."""
    warm_up_stories(load_model())
    engine, costs, rows = StoryEngine(StorySettings()), deque(maxlen=TIMED_BATCHES), []
    store, batches = engine.store, read_batches(signatures)
    with changelog.open("wb") as file:
        for goal in (stories // 10, stories):
            for values in batches:
                changes, cost = run_stage(engine, values)
                costs.append(cost)
                pickle.dump(changes, file)
                if len(store.stories) >= goal:
                    break
            written = sum(len(key) + len(value or b"") for key, value in changes) // BATCH
            rate, memory = round(len(costs) / sum(costs)), f"{peak_megabytes()} ({store.memory / 1e6:.0f})"
            rows.append((len(store.stories), len(store.documents), rate, memory, len(values[0]), written))
    head = ("Stories", "Documents", "A second", "Peak MB (estimate)", "Signature bytes", "Changelog bytes")
    print_table("The story stage", head, rows)


def restore(changelog):
    began, saved = time.process_time(), SavedState()
    for changes in read_batches(changelog):
        for key, value in changes:
            saved.apply(key, value)
    stories = len(StoryEngine(StorySettings(), saved).store.stories)
    print(f"\nRestored {stories:,} stories in {time.process_time() - began:.1f} s and {peak_megabytes()} MB.")


def time_articles(articles):
    pipeline, documents = Pipeline(load_model()), [Document(**article) for article in articles]
    warm_up_stories(pipeline.model)
    summarized = [pipeline.run(document) for document in documents]
    values = [make_signature(each).encode() for each in summarized]
    costs = (
        seconds_each(pipeline.run, documents),
        seconds_each(make_signature, summarized),
        run_stage(StoryEngine(StorySettings()), values)[1],
    )
    head = ("Summary", "Signature", "Story stage")
    print_table("Microseconds for one of the corpus's articles", head, [[round(1e6 * x) for x in costs]])


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stories", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of documents")
    parser.add_argument("--stories", type=int, default=100_000)
    arguments = parser.parse_args()
    articles = [json.loads(each) for each in next(iter(read_articles(arguments.corpus).values()))]
    words = [word for article in articles for word in re.findall(r"\w+", article["text"].lower())]
    time_articles(articles)
    with tempfile.TemporaryDirectory() as folder:
        signatures, changelog = Path(folder, "signatures"), Path(folder, "changelog")
        write_signatures(words, arguments.stories, signatures)
        # Each part has a process of its own, so that the peak memory is that part's.
        for job, values in ((grow, (arguments.stories, signatures, changelog)), (restore, (changelog,))):
            process = multiprocessing.get_context("spawn").Process(target=job, args=values)
            process.start()
            process.join()


if __name__ == "__main__":
    main()
