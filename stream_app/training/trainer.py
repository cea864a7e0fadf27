"""Trains a model with any method, tests it on documents that it has not seen, and records both."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from stream_app.errors import UserError
from stream_app.models.model_file import ModelFile, load_model, parse_model_file
from stream_app.training.corpora.example import Example, Target
from stream_app.training.corpora.splits import hold_out
from stream_app.training.fit.methods import METHODS
from stream_app.training.optimizers.search import Progress, quiet
from stream_app.training.scoring.comparison import USUAL_MEASURES, Comparison, Table, score_systems
from stream_app.training.scoring.statistics import SIGNIFICANT
from stream_app.training.scoring.systems import Task, from_model, opening
from stream_app.training.settings import Settings

TRAINED = "trained"

_DIGITS = 5


class Trained(NamedTuple):
    model: ModelFile
    tables: list[Table]  # on the held-out documents, with the fitness measure first

    @property
    def warning(self) -> str | None:
        """Why the model should not be trusted yet, if there is a reason."""
        if not self.tables:
            return None
        table = self.tables[0]
        own, count = table.overall[TRAINED], table.rows[-1].documents
        if own.difference <= 0:
            return (
                f"the model does not beat {table.baseline} on {table.measure} over {count} held-out documents"
            )
        if (best := max(table.overall, key=lambda name: table.overall[name].mean)) != TRAINED:
            return f"{best} scores higher than the model on {table.measure} over {count} held-out documents"
        if own.p >= SIGNIFICANT:
            return f"its gain on {table.baseline} may be chance (p = {own.p:.2f}, {count} held-out documents)"
        return None


def fit(
    examples: Sequence[Example],
    settings: Settings,
    start: ModelFile | None = None,
    progress: Progress = quiet,
) -> ModelFile:
    content = METHODS[settings.method].fit(examples, settings, start, progress)
    corpora = [
        {"name": name, "documents": count, "weight": settings.corpus_weights.get(name, 1.0)}
        for name, count in Counter(example.corpus for example in examples).items()
    ]
    record = {"corpora": corpora, **settings.record(), "start": start.id if start else None}
    training = {**record, **content.get("training", {})}
    return parse_model_file({"format": 1, "name": TRAINED, **content, "training": training})


def train(
    examples: Sequence[Example],
    settings: Settings,
    start: ModelFile | None = None,
    held_out: float = 0.2,
    progress: Progress = quiet,
) -> Trained:
    """The model never sees the held-out documents, so the score in its file is a fair one."""
    if (target := METHODS[settings.method].target) is None:
        return Trained(fit(examples, settings, start, progress), [])
    seen, unseen = hold_out(examples, held_out, settings.seed)
    if held_out and not (seen and unseen):
        raise UserError(
            f"too few documents ({len(examples)}) to hold out {held_out:g} of them; try --held-out 0"
        )
    model = fit(seen, settings, start, progress)
    if not unseen:
        return Trained(model, [])
    progress(f"scoring {len(unseen)} held-out documents")
    tables = _test(model, start, unseen, settings, target)
    training = {**model.training, "held_out": {"share": held_out, **_record(tables)}}
    return Trained(revised(model, training=training), tables)


def revised(model: ModelFile, **changes: Any) -> ModelFile:
    return parse_model_file({**model.model_dump(mode="json", exclude_defaults=True), **changes})


def _test(
    model: ModelFile, start: ModelFile | None, examples: Sequence[Example], settings: Settings, target: Target
) -> list[Table]:
    systems = {TRAINED: from_model(model.build(settings.parser)), "opening": opening}
    if target == "summaries":
        systems["lead"] = from_model(load_model("lead"))
    systems["start" if start else "default"] = from_model(
        start.build(settings.parser) if start else load_model("default")
    )
    measures = list(dict.fromkeys([*settings.fitness, *USUAL_MEASURES]))
    scores = score_systems(examples, systems, Task(target, settings.length), measures)
    baseline = "lead" if target == "summaries" else "opening"
    return Comparison(examples, settings.corpus_weights).tables(
        f"held-out {target}", scores, measures, baseline
    )


def _record(tables: list[Table]) -> dict[str, Any]:
    scores = {
        str(table.measure): {
            "model": round(table.overall[TRAINED].mean, _DIGITS),
            table.baseline: round(table.overall[table.baseline].mean, _DIGITS),
            "p": round(table.overall[TRAINED].p, _DIGITS),
        }
        for table in tables
    }
    return {"documents": tables[0].rows[-1].documents, **scores}
