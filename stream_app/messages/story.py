"""The story event, and a story as a digest lists it."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

DocumentId = str | int


class NewSentence(TypedDict):
    """A sentence that adds a fact. `start` and `end` count code points of the document's text."""

    start: int
    end: int
    text: str


class StoryEvent(TypedDict):
    """What one document did to its story."""

    schema: Literal[1]
    id: Annotated[DocumentId, Field(description="The document's.")]
    story: Annotated[str, Field(description="The same for as long as the story lives.")]
    copy_of: Annotated[DocumentId | None, Field(description="The earlier document that this one repeats.")]
    merged: Annotated[list[str], Field(description="Stories that are now part of this one.")]
    size: Annotated[int, Field(description="The story's documents, copies included.")]
    new: Annotated[list[NewSentence], Field(description="The sentences that the story had not told.")]
    headline: Annotated[str, Field(description="The story's.")]
    summary: Annotated[str, Field(description="The story's.")]
    scope: NotRequired[Annotated[str, Field(description="The value of the field in `--stories-by`.")]]


class DigestSentence(TypedDict):
    """A sentence of a story's summary. `start` and `end` count code points of that document's text."""

    document: DocumentId
    start: int
    end: int
    text: str


class DigestSource(TypedDict):
    """One of a story's documents."""

    id: DocumentId
    source: NotRequired[str]
    url: NotRequired[str]
    published: NotRequired[Annotated[str, Field(description="ISO 8601, in UTC.")]]
    copy_of: NotRequired[DocumentId]


class DigestStory(TypedDict):
    """One story of a digest."""

    schema: Literal[1]
    story: str
    headline: str
    summary: str
    sentences: list[DigestSentence]
    documents: Annotated[list[DocumentId], Field(description="Oldest first, copies included.")]
    sources: Annotated[list[DigestSource], Field(description="The same documents, with their links.")]
    independent_sources: Annotated[int, Field(description="The outlets that did more than reprint.")]
    scope: NotRequired[Annotated[str, Field(description="The value of the field in `--stories-by`.")]]
    script: Annotated[str, Field(description="The summary's, as ISO 15924.")]
    language: NotRequired[Annotated[str, Field(description="The summary's, where it is known.")]]
    updated: NotRequired[Annotated[str, Field(description="The time of the latest document.")]]
    watchlist: Annotated[list[str], Field(description="The watchlist's entries that were hit.")]
    related: Annotated[list[str], Field(description="Stories of this digest on a like subject.")]
    score: Annotated[float, Field(description="What the digest is ordered by.")]
