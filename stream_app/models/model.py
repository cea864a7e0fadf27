"""A model, ready to run. It never changes, so a swap is one assignment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from stream_app.features.topic.background import Background
from stream_app.headlines.headliner import Headliner
from stream_app.selection.selector import Selector
from stream_app.selection.weighted import FeatureWeights


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    name: str
    weights: Mapping[str, float] = field(repr=False)
    features: FeatureWeights = field(repr=False)
    selector: Selector = field(repr=False)
    headliner: Headliner = field(repr=False)
    background: Background = field(repr=False)
    standalone: bool = field(repr=False)
    lead_first: bool = field(repr=False)
