"""A model's weights, in groups that can each be drawn on one scale."""

from collections.abc import Mapping
from typing import Any

from stream_app.console.labels import METHODS, labelled
from stream_app.messages.model_file import ModelFile
from stream_app.messages.uam_section import UamSelection
from stream_app.summarizer.uam.traits import OWN_TERMS

_PENALTIES = ("question", "overlap")


def describe_model(file: ModelFile) -> dict[str, Any]:
    return {
        "id": file.id,
        "description": file.description,
        "method": METHODS.get(file.selection.method, ""),
        "charts": [chart for chart in _charts(file) if chart["bars"]],
    }


def _charts(file: ModelFile) -> list[dict[str, Any]]:
    selection = file.selection
    if isinstance(selection, UamSelection):
        terms = {name: getattr(selection, name) for name in (*OWN_TERMS, "coverage", "overlap")}
        signed = {name: -weight if name in _PENALTIES else weight for name, weight in terms.items()}
        return [
            _chart("Terms of the fitness", "Each has its own unit, so compare signs before sizes.", signed)
        ]
    if selection.method == "score":
        return [
            _chart("Feature weights", "Each feature is scaled from 0 to 1 in its document.", file.weights)
        ]
    return [_chart("Tilt", "A small addition to the worth of a sentence's words.", file.weights)]


def _chart(title: str, note: str, weights: Mapping[str, float]) -> dict[str, Any]:
    ordered = sorted(weights.items(), key=lambda each: -each[1])
    bars = [{**labelled(name), "value": weight} for name, weight in ordered if weight]
    return {"title": title, "note": note, "bars": bars}
