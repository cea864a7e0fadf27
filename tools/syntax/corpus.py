"""Sentences to learn from, split as the product splits them: gold trees, and plain text to be labelled."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stream_app.text.analysis import ENDS_WITH_STOP, AnalyzedText
from stream_app.text.analyzer import analyze
from stream_app.text.syntax.labels import NEG, OTHER, RELATIONS, TAGS
from stream_app.text.syntax.words import running_words

LONGEST = 70  # words
_RENAMED = {"compound:lvc": "compound:prt", "det:poss": "nmod:poss"}
_PLAIN_TEXT = (
    "headlines/train/*",
    "stories/itn.*",
    "stories/meantime.*",
    "stories/gvc.*",
    "summaries/train/*",
)


@dataclass
class Sentence:
    language: str
    source: str
    spans: np.ndarray  # a row for each word: its start and end
    tree: np.ndarray | None = (
        None  # a row for each word: its tag, its head (itself for the root), its relation
    )


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(number: int) -> bool:
    """A twelfth of the training trees is kept for tuning."""
    return number % 12 == 0


def gold_sentences(data: Path, held_out: bool = False) -> Iterator[Sentence]:
    for path in sorted(data.glob("trees/train/*.jsonl.gz")):
        for number, record in enumerate(records(path)):
            if is_held_out(number) == held_out and (sentence := _read(record["lang"], record["text"])):
                sentence.tree = project(sentence.spans, record["words"])
                if sentence.tree is not None:
                    yield sentence


def plain_sentences(data: Path, quotas: dict[str, int]) -> Iterator[Sentence]:
    """Up to a number of words in each language. Openings come first, and news before the rest."""
    found: dict[str, list[tuple[float, str]]] = {language: [] for language in quotas}
    shuffle = random.Random(0).random
    for path in (path for pattern in _PLAIN_TEXT for path in sorted(data.glob(pattern))):
        for record in records(path):
            if record["lang"] in found:
                late = 6 * ("summaries" in path.parts) + 3 * ("gvc" in path.name)
                for body in (record["text"], *record.get("summaries", ())):
                    prose = enumerate(_prose(analyze(body)))
                    found[record["lang"]] += ((place + late + shuffle(), each) for place, each in prose)
    for language, room in quotas.items():
        for source in dict.fromkeys(source for _, source in sorted(found[language])):
            if room > 0 and (sentence := _read(language, source)) and len(sentence.spans) > 5:
                room -= len(sentence.spans)
                yield sentence


def _prose(text: AnalyzedText) -> Iterator[str]:
    for start, end, flags in zip(text.sentence_starts, text.sentence_ends, text.sentence_flags, strict=True):
        if flags & ENDS_WITH_STOP:
            yield " ".join(text.source[start:end].split())


def _read(language: str, source: str) -> Sentence | None:
    text = analyze(source)
    words, _ = running_words(text, 0, len(text.terms))
    spans = np.stack([text.word_starts[words], text.word_ends[words]], axis=1)
    return Sentence(language, source, spans) if 1 < len(words) <= LONGEST else None


def project(spans: np.ndarray, gold: list[list[Any]]) -> np.ndarray | None:
    """Each of our words takes the place of the highest treebank word that it overlaps."""
    parents = [word[3] - 1 for word in gold]

    def ancestors(node: int) -> list[int]:
        return [] if parents[node] < 0 else [parents[node], *ancestors(parents[node])]

    covers = [
        [] if tag == "PUNCT" else np.flatnonzero((spans[:, 0] < end) & (start < spans[:, 1])).tolist()
        for start, end, tag, *_ in gold
    ]
    for node, parent in enumerate(parents):  # A sign, as in "$5", is the head of its number.
        if parent >= 0 and not covers[parent] and gold[parent][2] != "PUNCT" and gold[node][2] == "NUM":
            covers[parent] = covers[node][:1]
    tree = np.zeros((len(spans), 3), np.int64)
    for word in range(len(spans)):
        nodes = [node for node, covered in enumerate(covers) if word in covered]
        if not nodes:
            return None
        node = min(nodes, key=lambda node: len(ancestors(node)))
        _, _, tag, _, relation, _ = gold[node]
        above = [covers[each][0] for each in ancestors(node) if covers[each]]
        if covers[node][0] != word:
            above, relation = covers[node], "goeswith"
        names = (_RENAMED.get(relation, relation), relation.partition(":")[0], "dep") if above else ("root",)
        negates = tag != "VERB" and any(gold[each][5] for each in nodes)
        tree[word] = (
            NEG if negates else TAGS.index(tag) if tag in TAGS else OTHER,
            above[0] if above else word,
            next(RELATIONS.index(name) for name in names if name in RELATIONS),
        )
    return tree if (tree[:, 1] == np.arange(len(tree))).sum() == 1 else None
