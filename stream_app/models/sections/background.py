"""The part of a model file that holds a collection's word counts."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from stream_app.features.topic.background import Counts, index_counts
from stream_app.models.sections.base import Section

Language = Annotated[str, Field(pattern=r"^([a-z]{2,3}|[A-Z][a-z]{3})$")]
_Count = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,8}$")]


class CountsSection(Section):
    """The counts for one language."""

    words: Annotated[int, Field(strict=True, ge=1, le=10**15, description="The size of the collection.")]
    counts: dict[_Count, str] = Field(description="For each count, the words that have it, between spaces.")
    collocations: list[Annotated[str, Field(pattern=r"^\S+ \S+$")]] = Field(default=[])

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(int(count) * len(words.split()) for count, words in self.counts.items()) > self.words:
            raise ValueError('the counts add up to more than "words"')
        return self

    def build(self) -> Counts:
        counts = {word: int(count) for count, words in sorted(self.counts.items()) for word in words.split()}
        return index_counts(self.words, counts, [pair.split(" ") for pair in self.collocations])
