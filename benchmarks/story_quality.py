"""How well copies are found and stories are summarized: python -m benchmarks.story_quality CORPUS

Copies are made from the corpus's own documents. Summaries are scored where documents name their `story`.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from stream_app.limits import Budget
from stream_app.messages.document import Document
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from stream_app.sources.files import Files
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.builder import make_signature
from stream_app.stories.summary.writer import summarize_story
from stream_app.training.scoring.rouge import rouge

# Model-written. Each outlet has a header and a footer.
OUTLETS = [
    ("The Daily Bugle | World | Subscribe", "Follow the Bugle for more. Call our newsroom at 555 0199."),
    ("Last updated 14:05. Reading time: 3 minutes.", "Copyright 2026 Marrow Media. All rights reserved."),
    ("Startseite > Nachrichten > Ausland", "Dieser Bericht stammt von der Agentur Nordlicht."),
    ("Главная / Новости", "Подписывайтесь на наш канал, чтобы первыми узнавать новости Вельмара."),
]
LEAST_KEPT, COPIED_CHARS = 0.6, range(300, 10_000)
GAP = re.compile(r"[\s。]")
SUMMARY_CHARS = 665


def read_documents(paths):
    return [record.fields() for record in Files().records(paths)]


def sign(pipeline, number, document):
    fields = {name: document.get(name) for name in ("title", "text", "published")}
    return make_signature(pipeline.run(Document.checked({"id": number, **fields})))


def reprint(document, chance):
    """60% to all of the text, retitled and in boilerplate. It starts at a word, and may end inside one."""
    text, (header, footer) = document["text"], chance.choice(OUTLETS)
    size = round(len(text) * chance.uniform(LEAST_KEPT, 1))
    latest = chance.choice((0, 0, chance.randint(0, len(text) - size)))
    start = max((gap.end() for gap in GAP.finditer(text, 0, latest)), default=0)
    return {**document, "title": "From the wires", "text": f"{header}\n\n{text[start:][:size]}\n\n{footer}"}


def copies_found(documents):
    """The percentages of reprints that are traced to their original, and of originals taken for copies."""
    pipeline, engine, chance = (
        Pipeline(load_model()),
        StoryEngine(StorySettings(forgets=False)),
        random.Random(0),
    )
    originals = [each for each in documents if len(each["text"]) in COPIED_CHARS]

    def copy_of(number, document):
        return engine.add(sign(pipeline, number, document)).event["copy_of"]

    earlier = [copy_of(number, each) for number, each in enumerate(originals)]
    found = [
        copy_of(f"copy {number}", reprint(each, chance)) in {number, earlier[number]} - {None}
        for number, each in enumerate(originals)
    ]
    return 100 * fmean(found), 100 * fmean(each is not None for each in earlier)


def hidden_article(documents):
    """ROUGE-1 and ROUGE-2 F1 of story summaries, as ratios to those of the first article's opening.

    In each story of three articles or more, the last is hidden. Its title and opening are the reference.
    """
    pipeline, engine, stories = (
        Pipeline(load_model()),
        StoryEngine(StorySettings(forgets=False)),
        defaultdict(list),
    )
    for number, document in enumerate(documents):
        stories[str(document["story"])].append((number, document))
    ours, openings = [], []
    for name, (*shown, (_, hidden)) in stories.items():
        if len(shown) >= 2:
            for number, document in shown:
                engine.apply(replace(sign(pipeline, number, document), scope=name), "story")
            representatives = engine.store.stories[f"{name}/story"].representatives
            summary = summarize_story(representatives, Budget(max_chars=SUMMARY_CHARS), None).text
            reference = opening(f"{hidden.get('title') or ''}. {hidden['text']}")
            ours.append((summary, reference))
            openings.append((opening(shown[0][1]["text"]), reference))

    def score(pairs, measure):
        return fmean(rouge(text, [reference], measure) for text, reference in pairs)

    return [score(ours, measure) / score(openings, measure) for measure in ("rouge-1-f", "rouge-2-f")]


def opening(text):
    return " ".join(text.split())[:SUMMARY_CHARS]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.story_quality", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of documents")
    documents = read_documents(parser.parse_args().corpus)
    print("Reprints found: {:.1f}%. Originals taken for copies: {:.1f}%.".format(*copies_found(documents)))
    if all("story" in each for each in documents):
        print("Against the opening: ROUGE-1 {:.3f}, ROUGE-2 {:.3f}.".format(*hidden_article(documents)))


if __name__ == "__main__":
    main()
