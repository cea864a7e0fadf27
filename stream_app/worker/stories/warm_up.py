"""Loads or compiles the kernels of stories, so that no document waits for one."""

from stream_app.messages.document import Document
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.builder import Encoder, make_signature
from stream_app.stories.state.records import SavedState

_FIRST = (
    "A flood closed the Tarn bridge in Port Eldon on Monday, and 12 homes were cleared. "
    "The mayor, Ilse Varga, said that the Tarn bridge would stay closed for a week."
)
_LATER = (
    "The flood in Port Eldon has now cleared 31 homes near the Tarn bridge, Ilse Varga said. "
    "Engineers from Velmar will inspect the closed bridge when the water falls."
)


def warm_up_stories(model: Model, encoder: Encoder | None = None, summary_only: bool = False) -> None:
    """Runs a report, its copy, a later report, an update and a roundup through an engine, and restores it."""
    pipeline = Pipeline(model, summary_only=summary_only)
    engine, saved = StoryEngine(StorySettings()), SavedState()
    for name, title, text in (
        ("first", "Flood closes Tarn bridge", _FIRST),
        ("copy", "Tarn bridge closed", _FIRST),
        ("later", None, _LATER),
        ("later", None, f"{_LATER} The school stays open."),
        ("roundup", None, f"{_FIRST} {_LATER}"),
    ):
        summarized = pipeline.run(Document.checked({"id": name, "title": title, "text": text}))
        for change in engine.add(make_signature(summarized, encoder=encoder)).changes:
            saved.apply(*change)
    StoryEngine(StorySettings(), saved)
