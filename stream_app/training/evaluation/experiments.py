"""The MUSE paper's experiments (section 4), for any corpus and any training method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from stream_app.errors import UserError
from stream_app.features.registry import FEATURES
from stream_app.models.model_file import ModelFile, parse_model_file
from stream_app.training.corpora.example import Example
from stream_app.training.corpora.splits import Split, by_language, folds
from stream_app.training.evaluation.baselines import baselines
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.search import CMA_ES, Progress, Search, quiet
from stream_app.training.scoring.systems import System, from_model
from stream_app.training.settings import Settings
from stream_app.training.trainer import fit_each

Systems = Mapping[str, System]


@dataclass
class Experiments:
    """Each public method returns systems to score beside the models."""

    examples: Sequence[Example]
    settings: Settings
    start: ModelFile | None = None
    fold_count: int = 10
    progress: Progress = quiet
    trained: dict[str, list[ModelFile]] = field(default_factory=dict)  # by system, for the plots

    def baselines(self) -> Systems:
        return baselines(self.settings)

    def features(self) -> Systems:
        content = {**starting_content(self.settings, self.start), "selection": {"method": "score"}}
        names = self.settings.features or FEATURES
        models = {name: parse_model_file({**content, "weights": {name: 1.0}}) for name in names}
        return {name: from_model(model.build(self.settings.parser)) for name, model in models.items()}

    def cross_validation(self) -> Systems:
        """Also trains a model on all the documents. The gap between the two shows overfitting."""
        return {
            **self._train("cross-validated", self._folds(), self.settings),
            **self._train("seen in training", [(list(self.examples), list(self.examples))], self.settings),
        }

    def optimizers(self) -> Systems:
        """Compare the chosen optimizer with the other one, which runs with its default settings."""
        searches = {search.optimizer: search for search in (CMA_ES, Search(), self.settings.search)}
        systems: dict[str, System] = {}
        for name, search in searches.items():
            systems |= self._train(name, self._folds(), replace(self.settings, search=search))
        return systems

    def leave_language_out(self) -> Systems:
        return self._train("language left out", list(self._languages().values()), self.settings)

    def cross_language(self) -> Systems:
        systems: dict[str, System] = {}
        for language, (others, own) in self._languages().items():
            systems |= self._train(f"trained on {language}", [(own, others)], self.settings)
        return systems

    def _folds(self) -> list[Split]:
        splits = folds(self.examples, min(self.fold_count, len(self.examples) + 1), self.settings.seed)
        if not all(seen and unseen for seen, unseen in splits):
            raise UserError(f"too few documents ({len(self.examples)}) for {self.fold_count} folds (--folds)")
        return splits

    def _languages(self) -> dict[str, Split]:
        if len(splits := by_language(self.examples)) < 2:
            raise UserError(
                f"the experiment needs two languages, and all documents are in {next(iter(splits))}"
            )
        return splits

    def _train(self, name: str, splits: Sequence[Split], settings: Settings) -> dict[str, System]:
        self.trained[name], system = fit_each(splits, settings, self.start, self.progress, f"{name}, run")
        return {name: system}
