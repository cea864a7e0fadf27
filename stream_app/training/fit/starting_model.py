"""The model file that a training method begins with."""

from typing import Any

from stream_app.models.model_file import ModelFile
from stream_app.training.settings import Settings


def starting_content(settings: Settings, start: ModelFile | None) -> dict[str, Any]:
    """The start model without its training record, with the user's text options and node rank."""
    content = start.model_dump(mode="json", exclude_defaults=True) if start else {}
    chosen = {"stop_words": settings.stop_words, "stemming": settings.stemming}
    return {
        **content,
        "format": 1,
        "name": "trained",
        "description": "",
        "text": {**content.get("text", {}), **{name: value for name, value in chosen.items() if value}},
        **({"node_rank": settings.node_rank} if settings.node_rank else {}),
        **({"background": settings.background} if settings.background else {}),
        "training": {},
    }
