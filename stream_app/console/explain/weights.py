"""A model's weights, in charts that can each be drawn on one scale."""

from collections.abc import Mapping, Sequence
from typing import Any

from stream_app.console.explain.influence import influences
from stream_app.console.explain.labels import METHODS, labelled
from stream_app.messages.document import Document
from stream_app.models.model_file import ModelFile
from stream_app.models.sections.coverage import CoverageSelection
from stream_app.models.sections.uam import UamSelection
from stream_app.selection.uam.sentence_features import SCORE_PARTS

_PENALTIES = ("question", "overlap")
_NOTES = {
    "Feature weights": "Each feature is scaled from 0 to 1 within its document.",
    "Terms of the fitness": "Each has its own unit, so compare signs before sizes.",
    "What makes a word likely": (
        "The network's mean change in log odds for one standard deviation of each, on the demo's stories."
    ),
    "Tilt": "These features raise or lower the worth of a sentence's words by a share.",
}


def describe_model(file: ModelFile, samples: Sequence[Document]) -> dict[str, Any]:
    charts = [_chart(title, weights) for title, weights in _weights(file, samples).items()]
    return {
        "description": file.description,
        "method": METHODS[file.selection.method],
        "charts": [chart for chart in charts if chart["bars"]],
    }


def _weights(file: ModelFile, samples: Sequence[Document]) -> dict[str, Mapping[str, float]]:
    match file.selection:
        case UamSelection() as uam:
            terms = {name: getattr(uam, name) for name in (*SCORE_PARTS, "coverage", "overlap")}
            signed = {name: -weight if name in _PENALTIES else weight for name, weight in terms.items()}
            return {"Terms of the fitness": signed}
        case CoverageSelection(terms=network):
            return {"What makes a word likely": influences(network.build(), samples), "Tilt": file.weights}
    return {"Feature weights": file.weights}


def _chart(title: str, weights: Mapping[str, float]) -> dict[str, Any]:
    ordered = sorted(weights.items(), key=lambda each: -each[1])
    bars = [{**labelled(name), "value": weight} for name, weight in ordered if weight]
    return {"title": title, "note": _NOTES[title], "bars": bars}
