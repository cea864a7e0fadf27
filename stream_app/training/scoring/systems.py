"""A system is anything that can be scored: a model, a baseline, or one model for each fold."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from stream_app.messages.document import Options
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline
from stream_app.selection.budget import starting_budget
from stream_app.selection.extract import SelectedSentence
from stream_app.text.analysis import AnalyzedText
from stream_app.text.analyzer import analyze
from stream_app.text.truncation import collapse, cut, join
from stream_app.training.corpora.example import Example, Length, Target
from stream_app.training.scoring.quotations import Span

_NOT_SPACE = re.compile(r"\S")


class Answer(NamedTuple):
    text: str
    spans: tuple[Span, ...] = ()  # where a summary's parts are in the document


@dataclass(frozen=True)
class Task:
    """With `cut_words`, as in the MUSE paper, a summary runs past that length and is cut there."""

    target: Target = "summaries"
    length: Length = field(default_factory=Length)
    cut_words: int | None = None

    def options(self, example: Example) -> Options:
        if self.cut_words and self.target == "summaries":
            return Options(max_words=self.cut_words + int(example.text.budget_words.max()))
        return self.length.options(example)

    def answer(self, example: Example, model: Model) -> Answer:
        """The summary or headline that the pipeline gives with this model."""
        document = example.analyzed.document.model_copy(update={"options": self.options(example)})
        pipeline = Pipeline(model, summary_only=self.target == "summaries")
        result = pipeline.summarize(example.analyzed._replace(document=document))
        if self.target == "headlines":
            return Answer(result.message["headline"])
        if self.cut_words:
            best = _enough(example.text, result.extract.sentences, self.cut_words)
            return _first_words(example.text, best, self.cut_words)
        return Answer(
            result.message["summary"], tuple((each.start, each.end) for each in result.extract.sentences)
        )

    def references(self, example: Example) -> Sequence[str]:
        references = example.references(self.target)
        if self.cut_words and self.target == "summaries":
            return [_opening_words(analyze(each), self.cut_words) for each in references]
        return references


# A system returns None for a document that it does not answer. That is left out of the means.
System = Callable[[Example, Task], Answer | None]


def from_model(model: Model) -> System:
    return lambda example, task: task.answer(example, model)


def opening(example: Example, task: Task) -> Answer:
    """What people do without a summarizer: the start of the text, cut at the limit."""
    text = example.text
    if task.target == "headlines":
        max_bytes, max_chars = task.options(example).headline_limit
        return Answer(collapse(text.source)[:max_chars].encode()[:max_bytes].decode(errors="ignore"))
    budget = starting_budget(text, task.options(example).budget)
    sentences = range(min(len(budget.words), budget.max_sentences))
    whole = _first_words(text, sentences, task.cut_words or budget.max_words)
    kept = whole.text[: budget.max_chars - 1]
    if kept == whole.text:
        return whole
    # Joining changes only white space, so the other characters show where the cut falls in the source.
    start, printed = whole.spans[0][0], len("".join(kept.split()))
    last = next(islice(_NOT_SPACE.finditer(text.source, start), max(0, printed - 1), None))
    return Answer(kept, ((start, last.end()),))


def _enough(text: AnalyzedText, chosen: list[SelectedSentence], words: int) -> list[int]:
    """The best of the chosen sentences, up to the one that reaches that length."""
    taken = []
    for each in sorted(chosen, key=lambda each: each.rank):
        if words > 0:
            taken.append(each.sentence)
            words -= text.budget_words.item(each.sentence)
    return sorted(taken)


def _opening_words(text: AnalyzedText, words: int) -> str:
    return _first_words(text, range(len(text.sentence_starts)), words).text


def _first_words(text: AnalyzedText, sentences: Iterable[int], words: int) -> Answer:
    spans = []
    for sentence in sentences:
        if words > 0:
            cost, end = text.budget_words.item(sentence), text.sentence_ends.item(sentence)
            end = end if cost <= words else cut(text, sentence, words, len(text.source))
            spans.append((text.sentence_starts.item(sentence), end))
            words -= cost
    return Answer(join(text, spans), tuple(spans))
