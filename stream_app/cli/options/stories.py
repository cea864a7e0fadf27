"""The flags that say how documents are grouped into stories."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from stream_app.cli.options.documents import flag
from stream_app.cli.options.groups import option_group
from stream_app.errors import UserError
from stream_app.limits import Budget
from stream_app.stories.settings import DEFAULT_MEGABYTES, DEFAULT_THRESHOLD, DEFAULT_WINDOW, StorySettings

if TYPE_CHECKING:
    from stream_app.stories.signatures.builder import Encoder

STORIES = "Stories"
_SCOPE_FIELDS = ("source", "lang", "language", "script", "meta")

StoryLanguage = Annotated[
    str | None,
    flag("story-language", "Summarize in this language where a story has it.", STORIES, metavar="TAG"),
]


class StoryOptions(NamedTuple):
    threshold: float
    window: str
    megabytes: int
    language: str | None
    scope_path: str | None
    embeddings: str | None

    def settings(self, budget: Budget) -> StorySettings:
        return StorySettings.checked(self.threshold, self.window, self.megabytes, self.language, budget)

    def load_encoder(self) -> "Encoder | None":
        from stream_app.sources.encoder import SentenceEncoder

        return SentenceEncoder(self.embeddings) if self.embeddings else None


def build_story_options(
    story_threshold: Annotated[
        float,
        flag(
            "story-threshold", "How alike a story's documents are. Lower is wider.", STORIES, metavar="0..1"
        ),
    ] = DEFAULT_THRESHOLD,
    story_window: Annotated[
        str, flag("story-window", "A story ends after so long without a document.", STORIES, metavar="TIME")
    ] = DEFAULT_WINDOW,
    story_memory: Annotated[
        int, flag("story-memory", "Above this, the longest idle stories end.", STORIES, metavar="MB")
    ] = DEFAULT_MEGABYTES,
    story_language: StoryLanguage = None,
    stories_by: Annotated[
        str | None,
        flag("stories-by", "Keep stories apart by a field, as in meta.client.", STORIES, metavar="FIELD"),
    ] = None,
    embeddings: Annotated[
        str | None,
        flag("embeddings", "A sentence encoder that links languages.", STORIES, metavar="MODEL|FOLDER"),
    ] = None,
) -> StoryOptions:
    if stories_by and stories_by.partition(".")[0] not in _SCOPE_FIELDS:
        raise UserError(f"--stories-by takes source, lang, language, script or meta.NAME, not {stories_by!r}")
    return StoryOptions(story_threshold, story_window, story_memory, story_language, stories_by, embeddings)


with_story_options = option_group("story_options", build_story_options)
