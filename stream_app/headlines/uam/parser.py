"""spaCy's tagger and parser. This is the one module that imports it, and only when a model asks."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from stream_app.errors import ModelError

if TYPE_CHECKING:
    from spacy.language import Language

# A spaCy pipeline's name or folder. It is the operator's choice, never a model file's: loading runs code.
ParserPlace = str | Path | None

USUAL_NAME = "en_core_web_sm"

_UNUSED = ("attribute_ruler", "lemmatizer", "ner", "senter")


class Token(NamedTuple):
    text: str
    tag: str  # Penn Treebank
    role: str  # its dependency label
    head: int  # its own index, for a root


class Parser:
    def __init__(self, pipeline: "Language") -> None:
        self._pipeline = pipeline
        self._lock = Lock()

    def parse(self, sentences: list[str]) -> list[list[Token]]:
        # Outside a memory zone spaCy keeps every word that it has seen. Threads cannot share a zone.
        with self._lock, self._pipeline.memory_zone():
            return [
                [Token(token.text, token.tag_, token.dep_, token.head.i) for token in parsed]
                for parsed in self._pipeline.pipe(sentences)
            ]


@cache
def load_parser(place: ParserPlace = None) -> Parser:
    try:
        import spacy
    except ImportError:
        raise ModelError("the parser headline needs spaCy: pip install 'muse-stream[english]'") from None
    name = str(place or USUAL_NAME)
    try:
        pipeline = spacy.load(name, exclude=_UNUSED)
    except Exception as error:  # A broken folder raises errors of any kind.
        raise ModelError(
            f"the parser headline cannot load the spaCy pipeline {name!a}: "
            f"run `python -m spacy download {USUAL_NAME}`, or give its folder with --parser"
        ) from error
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise ModelError(f"{name!a} is not an English spaCy pipeline with a tagger and a parser")
    return Parser(pipeline)
