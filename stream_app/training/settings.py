"""What the user chose for one training run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from stream_app.training.corpora.example import Length
from stream_app.training.optimizers.search import Search
from stream_app.training.scoring.rouge import Measure


@dataclass(frozen=True)
class Settings:
    method: str = "muse"
    seed: int = 0
    length: Length = field(default_factory=Length)
    fitness: Mapping[Measure, float] = field(default_factory=lambda: {Measure("1", "f"): 1.0})
    corpus_weights: Mapping[str, float] = field(default_factory=dict)
    search: Search = field(default_factory=Search)
    features: tuple[str, ...] = ()  # empty for the method's own
    prune: float | None = None  # of two features that correlate more than this, the weaker is dropped
    standalone: bool = True  # for the methods that learn from summaries
    lead_first: bool = True  # `fit` turns this off if the references do not favour the lead
    # None keeps what the start model has, else the model file's default.
    stop_words: str | None = None
    stemming: str | None = None
    node_rank: str | None = None
    parser: str | None = None  # where spaCy's pipeline is on this machine, so it is not recorded
    background: Mapping[str, Any] | None = None  # a model file's section, in place of the start model's

    def record(self) -> dict[str, Any]:
        """The settings to record in a model file. The model's own settings are elsewhere in the file."""
        length = self.length.defaults.model_dump(exclude_none=True)
        return {
            "method": self.method,
            "seed": self.seed,
            "length": {**length, "match_references": self.length.match_references},
            "fitness": {str(measure): weight for measure, weight in self.fitness.items()},
            "search": asdict(self.search),
            "features": list(self.features),
            "prune": self.prune,
        }
