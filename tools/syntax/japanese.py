"""Labels Japanese with GiNZA (Megagon Labs; MIT licence), which parses it better than the teacher."""

from collections.abc import Iterator, Sequence

import spacy

from tools.syntax.corpus import Sentence, project

_NEGATIONS = ("ない", "ず", "ぬ")


def label_japanese(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Those that GiNZA reads as one sentence."""
    parser = spacy.load("ja_ginza", exclude=["ner", "compound_splitter", "bunsetu_recognizer"])
    for sentence, parsed in zip(sentences, parser.pipe(each.source for each in sentences), strict=True):
        words = [
            [
                token.idx, token.idx + len(token), token.pos_, 0 if token.head == token else token.head.i + 1,
                token.dep_.removesuffix("_bunsetu"), token.pos_ == "AUX" and token.lemma_ in _NEGATIONS,
            ]
            for token in parsed
        ]  # fmt: skip
        sentence.tree = project(sentence.spans, words)
        if sentence.tree is not None:
            yield sentence
