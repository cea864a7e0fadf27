"""Trains a model with any method, tests it on documents that it has not seen, and records both."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from stream_app.models.model_file import ModelFile, parse_model_file, read_model_file
from stream_app.training.corpora.example import Example
from stream_app.training.corpora.fingerprints import record_seen
from stream_app.training.corpora.splits import Split
from stream_app.training.fit.fitness import favours_lead
from stream_app.training.fit.methods import METHODS
from stream_app.training.optimizers.search import Progress, quiet
from stream_app.training.scoring.systems import System, from_model
from stream_app.training.settings import Settings
from stream_app.training.verdict import TRAINED, Trial, Verdict


class Trained(NamedTuple):
    model: ModelFile
    verdict: Verdict


def fit(
    examples: Sequence[Example],
    settings: Settings,
    start: ModelFile | None = None,
    progress: Progress = quiet,
) -> ModelFile:
    method = METHODS[settings.method]
    if method.target == "summaries" and settings.standalone and not favours_lead(examples, settings):
        settings = replace(settings, lead_first=False)
    content = method.fit(examples, settings, start, progress)
    if method.target == "summaries":
        content |= {"standalone": settings.standalone, "lead_first": settings.lead_first}
    corpora = [
        {"name": name, "documents": count, "weight": settings.corpus_weights.get(name, 1.0)}
        for name, count in Counter(example.corpus for example in examples).items()
    ]
    record = {"corpora": corpora, **settings.record(), "start": start.id if start else None}
    training = {**record, **content.get("training", {})}
    return parse_model_file({"format": 1, "name": TRAINED, **content, "training": training})


def fit_each(
    splits: Sequence[Split], settings: Settings, start: ModelFile | None, progress: Progress, label: str
) -> tuple[list[ModelFile], System]:
    """A model for each split, and a system that answers each test document with its split's model."""
    models: list[ModelFile] = []
    systems: dict[Example, System] = {}

    def report(line: str) -> None:
        progress(f"{label} {len(models) + 1} of {len(splits)}: {line}")

    for seen, unseen in splits:
        models.append(fit(seen, settings, start, report))
        systems |= dict.fromkeys(unseen, from_model(models[-1].build(settings.parser)))
    return models, lambda example, task: systems[example](example, task) if example in systems else None


def train(
    examples: Sequence[Example],
    settings: Settings,
    start: ModelFile | None = None,
    held_out: float | None = None,
    progress: Progress = quiet,
    against: ModelFile | None = None,
    fingerprints: bool = True,
) -> Trained:
    """Fit a model, and compare it with `against`, else `start`, else the default model.

    With no `held_out` share, the number of documents decides between cross-validation and holding some out.
    """
    method, rival = METHODS[settings.method], against or start or read_model_file("default")
    origin = start or (read_model_file(method.default_start) if method.default_start else None)
    trial = Trial(examples, settings, held_out, rival, origin)
    seen = trial.splits[0][0] if len(trial.splits) == 1 else examples
    model = fit(seen, settings, start, progress)
    if len(trial.splits) > 1:
        _, system = fit_each(trial.splits, settings, start, progress, "fold")
    else:
        system = from_model(model.build(settings.parser))
    verdict, scores = trial.judge(system, progress)
    if scores:
        model = revised(model, training={**model.training, "held_out": scores})
    if fingerprints:
        # Word counts use no references, so counting a document does not spoil it as a test.
        record = record_seen(model, seen if method.target else [], origin)
        model = revised(model, training={**model.training, "seen": record})
    return Trained(model, verdict)


def revised(model: ModelFile, **changes: Any) -> ModelFile:
    return parse_model_file({**model.model_dump(mode="json", exclude_defaults=True), **changes})
