"""A document to be marked. Its sentences are stored, so marks stay valid if sentence splitting changes."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from pydantic import BaseModel

from stream_app.errors import UserError
from stream_app.messages.analyzed import AnalyzedDocument

LABEL_CHARS = 120


class WordLimits(NamedTuple):
    least: int
    most: int

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"([0-9]{1,4})[-–]([0-9]{1,4})", text.replace(" ", ""))
        if not found or not 0 < int(found[1]) <= int(found[2]):
            raise UserError(f"--extract-words takes MIN-MAX from 1 to 9999, as in 95-100, not {text!r}")
        return cls(int(found[1]), int(found[2]))


class SentenceSpan(NamedTuple):
    start: int
    end: int
    words: int
    paragraph: int


class MarkingDocument(BaseModel):
    id: str | int | None
    title: str | None
    lang: str | None
    source: str | None
    script: str
    text: str  # with no markup
    sentences: list[SentenceSpan]

    @classmethod
    def of(cls, analyzed: AnalyzedDocument) -> Self:
        text = analyzed.text
        columns = (text.sentence_starts, text.sentence_ends, text.budget_words, text.paragraphs)
        lines = [SentenceSpan(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
        fields = analyzed.document.model_dump(include={"id", "title", "lang", "source"})
        return cls(**fields, script=text.script, text=text.source, sentences=lines)

    @property
    def key(self) -> str:
        """The key is a hash of the text, so a text that is added twice is one document."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:20]

    @property
    def label(self) -> str:
        return " ".join(((self.title or "").strip() or self.sentence(0))[:LABEL_CHARS].split())

    def sentence(self, index: int) -> str:
        return self.text[self.sentences[index].start : self.sentences[index].end]

    def extract(self, chosen: Iterable[int]) -> str:
        return "\n".join(self.sentence(index) for index in sorted(chosen))

    def words(self, chosen: Iterable[int]) -> int:
        return sum(self.sentences[index].words for index in chosen)

    def limits(self, asked: WordLimits) -> WordLimits:
        """The requested limits, widened if no choice of whole sentences could meet them."""
        sizes = [line.words for line in self.sentences]
        if sum(sizes) <= asked.most:
            return WordLimits(min(1, sum(sizes)), asked.most)
        most = max(asked.most, min(size for size in sizes if size))
        reachable = 1  # Bit n says that some sentences have n words together.
        for size in sizes:
            reachable |= (reachable << size) & (2 ** (most + 1) - 1)
        return WordLimits(min(asked.least, reachable.bit_length() - 1), most)
