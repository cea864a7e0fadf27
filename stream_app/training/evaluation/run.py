"""One run of `evaluate`: models, baselines and experiments on the same documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stream_app.errors import UserError
from stream_app.models.model_file import ModelFile
from stream_app.training.corpora.example import TARGETS, Example, Target
from stream_app.training.corpora.fingerprints import training_overlap
from stream_app.training.evaluation.experiments import Experiments, Systems
from stream_app.training.fit.methods import METHODS
from stream_app.training.optimizers.search import Progress, quiet
from stream_app.training.scoring.comparison import (
    RECALL,
    USUAL_MEASURES,
    AnyMeasure,
    Comparison,
    Scores,
    Table,
    measures_for,
    score_systems,
)
from stream_app.training.scoring.systems import Task, from_model, opening
from stream_app.training.settings import Settings

OPENING = "opening"

_TRAINING = {
    "cross-validation": Experiments.cross_validation,
    "optimizers": Experiments.optimizers,
    "leave-language-out": Experiments.leave_language_out,
    "cross-language": Experiments.cross_language,
}
EXPERIMENTS = {"baselines": Experiments.baselines, "features": Experiments.features, **_TRAINING}
# These get a table of their own, as their systems are many or are scored on different documents.
_OWN_TABLE = {"features": "each feature alone", "cross-language": "each language's model on the others"}


@dataclass(frozen=True)
class EvaluationSettings:
    models: Mapping[str, ModelFile]
    settings: Settings = field(default_factory=Settings)
    start: ModelFile | None = None
    experiments: Sequence[str] = ()
    measures: Sequence[AnyMeasure] = USUAL_MEASURES
    baseline: str = OPENING  # or one of the models
    folds: int = 10
    cut_words: int | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.experiments if name not in EXPERIMENTS]:
            raise UserError(
                f"unknown experiment {unknown[0]!r}; the experiments are {', '.join(EXPERIMENTS)}"
            )

    def needs(self, experiment: str) -> Target:
        return (METHODS[self.settings.method].target if experiment in _TRAINING else None) or "summaries"


class TargetResults(NamedTuple):
    """The results for one kind of reference: summaries or headlines."""

    task: Task
    examples: list[Example]
    systems: Systems
    scores: Scores
    tables: list[Table]
    trained: dict[str, list[ModelFile]]

    @property
    def main_tables(self) -> list[Table]:
        """A table for each measure, without those of the experiments that have their own."""
        return [table for table in self.tables if table.subject == self.task.target]


class Evaluation(NamedTuple):
    plan: EvaluationSettings
    by_target: list[TargetResults]
    warnings: list[str]

    @property
    def tables(self) -> list[Table]:
        return [table for results in self.by_target for table in results.tables]

    def as_json(self) -> dict[str, Any]:
        tables = self.tables
        if self.plan.measures == USUAL_MEASURES:
            # Scripts may pick the recall tables by position, so they come first.
            tables.sort(key=lambda table: table.measure not in RECALL)
        return {
            "models": {name: model.id for name, model in self.plan.models.items()},
            "settings": {**self.plan.settings.record(), "cut_words": self.plan.cut_words},
            "tables": [_table_as_json(table) for table in tables],
            "warnings": self.warnings,
        }


def evaluate(examples: Sequence[Example], plan: EvaluationSettings, progress: Progress = quiet) -> Evaluation:
    having = {target: [each for each in examples if each.references(target)] for target in TARGETS}
    for name in plan.experiments:
        if not having[plan.needs(name)]:
            raise UserError(f"the experiment {name} needs documents with {plan.needs(name)}")
    targets = [target for target in TARGETS if having[target] and measures_for(target, plan.measures)]
    if not targets:
        raise UserError(f"{plan.measures[0]} needs documents with summaries")
    results = [_target_results(having[target], target, plan, progress) for target in targets]
    return Evaluation(plan, results, _overlap_warnings(examples, plan))


def _overlap_warnings(examples: Sequence[Example], plan: EvaluationSettings) -> list[str]:
    models = dict(plan.models)
    if plan.start and any(name in _TRAINING for name in plan.experiments):
        models["the start model"] = plan.start
    return [
        f"{name} {overlap.describe(len(examples))}, so expect lower scores on new ones"
        for name, model in models.items()
        if (overlap := training_overlap(model, examples)).documents
    ]


def _target_results(
    examples: list[Example], target: Target, plan: EvaluationSettings, progress: Progress
) -> TargetResults:
    task, measures = Task(target, plan.settings.length, plan.cut_words), measures_for(target, plan.measures)
    experiments = Experiments(examples, plan.settings, plan.start, plan.folds, progress)
    made = {name: EXPERIMENTS[name](experiments) for name in plan.experiments if plan.needs(name) == target}
    systems = {name: from_model(model.build(plan.settings.parser)) for name, model in plan.models.items()}
    for name, added in made.items():
        if name not in _OWN_TABLE:
            systems |= added
    systems[OPENING] = opening
    progress(f"scoring the {target} of {len(examples)} documents")
    comparison = Comparison(examples, plan.settings.corpus_weights)
    scores = score_systems(examples, systems, task, measures)
    baseline = plan.baseline if plan.baseline in scores else OPENING
    tables = comparison.tables(target, scores, measures, baseline)
    for name in filter(_OWN_TABLE.get, made):
        progress(f"scoring {_OWN_TABLE[name]}")
        own = {**score_systems(examples, made[name], task, measures), baseline: scores[baseline]}
        tables += comparison.tables(_OWN_TABLE[name], own, measures, baseline, name != "features")
    return TargetResults(task, examples, systems, scores, tables, experiments.trained)


def _table_as_json(table: Table) -> dict[str, Any]:
    rows = [
        {**row._asdict(), "systems": {name: estimate._asdict() for name, estimate in row.systems.items()}}
        for row in table.rows
    ]
    return {**table._asdict(), "measure": str(table.measure), "rows": rows}
