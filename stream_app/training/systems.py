"""Whatever can be scored: a model, a baseline, or one model for each fold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from stream_app.messages.summary import summarize_prepared
from stream_app.summarizer.extract import Piece, extract
from stream_app.summarizer.model import Model, Ranking
from stream_app.summarizer.room import Budget, Room, measure_room
from stream_app.text.analysis import Text
from stream_app.text.analyzer import analyze
from stream_app.text.cutting import collapse, cut, join
from stream_app.training.example import Example, Length, Target

_HEADLINE_CHARS = 75


@dataclass(frozen=True)
class Task:
    """With `cut_words`, as in the MUSE paper, a summary runs past that length and is cut there."""

    target: Target = "summaries"
    length: Length = field(default_factory=Length)
    cut_words: int | None = None

    def room(self, example: Example) -> Room:
        if self.cut_words:
            return measure_room(example.text, Budget(self.cut_words + int(example.text.budget_words.max())))
        return measure_room(example.text, self.length.budget(example))

    def summary(self, example: Example, ranking: Ranking) -> str:
        text, pieces = example.text, extract(example.text, ranking, self.room(example)).pieces
        if self.cut_words:
            return _first_words(text, _enough(text, pieces, self.cut_words), self.cut_words)
        return join(text, [(piece.start, piece.end) for piece in pieces])

    def references(self, example: Example) -> Sequence[str]:
        references = example.references(self.target)
        if self.cut_words and self.target == "summaries":
            return [_opening_words(analyze(each), self.cut_words) for each in references]
        return references


# None is no answer, which is left out of the means.
System = Callable[[Example, Task], str | None]


def from_model(model: Model) -> System:
    def write(example: Example, task: Task) -> str | None:
        if task.target == "summaries":
            return task.summary(example, model.selector.rank(example.prepared.table, model))
        headline = summarize_prepared(example.prepared, model, task.length.options(example)).get("headline")
        return headline if isinstance(headline, str) else None

    return write


def opening(example: Example, task: Task) -> str:
    """What people do without a summarizer: the start of the text, cut at the limit."""
    text = example.text
    if task.target == "headlines":
        options = task.length.options(example)
        chars = options.headline_chars or (None if options.headline_bytes else _HEADLINE_CHARS)
        return collapse(text.source)[:chars].encode()[: options.headline_bytes].decode(errors="ignore")
    room = task.room(example)
    sentences = range(min(len(room.words), room.max_sentences))
    return _first_words(text, sentences, task.cut_words or room.max_words)[: room.max_chars - 1]


def _enough(text: Text, pieces: list[Piece], words: int) -> list[int]:
    """The best of the chosen sentences, up to the one that reaches that length."""
    taken = []
    for piece in sorted(pieces, key=lambda piece: piece.rank):
        if words > 0:
            taken.append(piece.sentence)
            words -= text.budget_words.item(piece.sentence)
    return sorted(taken)


def _opening_words(text: Text, words: int) -> str:
    return _first_words(text, range(len(text.sentence_starts)), words)


def _first_words(text: Text, sentences: Iterable[int], words: int) -> str:
    spans = []
    for sentence in sentences:
        if words > 0:
            cost, end = text.budget_words.item(sentence), text.sentence_ends.item(sentence)
            end = end if cost <= words else cut(text, sentence, words, len(text.source))
            spans.append((text.sentence_starts.item(sentence), end))
            words -= cost
    return join(text, spans)
