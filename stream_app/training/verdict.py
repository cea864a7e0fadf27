"""Tests a new model against the one that it would replace, and says in plain words which is better."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from stream_app.errors import UserError
from stream_app.models.model_file import ModelFile, load_model
from stream_app.training.corpora.example import Example
from stream_app.training.corpora.fingerprints import training_overlap
from stream_app.training.corpora.splits import Split, folds, hold_out
from stream_app.training.fit.methods import METHODS
from stream_app.training.optimizers.search import Progress
from stream_app.training.scoring.comparison import F1, RECALL, Comparison, Table, measures_for, score_systems
from stream_app.training.scoring.quotations import BROKEN_QUOTATIONS
from stream_app.training.scoring.systems import System, Task, from_model, opening
from stream_app.training.settings import Settings

TRAINED = "trained"

_HELD_OUT = 0.2
# With fewer documents, a held-out fifth is too small to show a difference, so all are tested in turn.
_FEWEST_TO_HOLD_OUT = 250
# If fewer documents than this are new to the earlier models, the verdict uses all and says that it is biased.
_FEWEST_NEW = 10
_DIGITS = 5


class Verdict(NamedTuple):
    outcome: Literal["better", "no clear difference", "worse", "not tested"]
    reason: str
    tables: Sequence[Table] = ()  # the first one decides
    warning: str | None = None

    def __str__(self) -> str:
        return f"Verdict: {self.outcome}. {self.reason}"


class Trial:
    """Chooses the test documents before training, and judges the model on them afterwards.

    `rival` is the model to be replaced. `origin` is the one that training starts from. The new model inherits
    what its origin learnt, so a document that either was trained on is not a fair test.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        settings: Settings,
        held_out: float | None,
        rival: ModelFile,
        origin: ModelFile | None,
    ) -> None:
        self._examples, self._settings, self._held_out = examples, settings, held_out
        self._target, self._rival, self._origin = METHODS[settings.method].target, rival, origin
        self._overlaps = [(each, training_overlap(each, examples)) for each in (rival, origin) if each]
        self.splits = self._split() if self._target and held_out != 0 else []

    def judge(self, trained: System, progress: Progress) -> tuple[Verdict, dict[str, Any]]:
        """The verdict, and the scores to record in the model file."""
        if not (self._target and self.splits):
            return Verdict("not tested", self._why_untested()), {}
        settings, tested = self._settings, [each for _, unseen in self.splits for each in unseen]
        progress(f"scoring {len(tested)} test documents")
        simple = "lead" if self._target == "summaries" else "opening"
        systems = {TRAINED: trained, "opening": opening}
        if simple == "lead":
            systems["lead"] = from_model(load_model("lead"))
        # A model file may have the name of one of the others.
        rival = self._rival.id if self._rival.name in systems else self._rival.name
        systems[rival] = from_model(self._rival.build(settings.parser))
        shown = measures_for(self._target, [*F1, *RECALL, BROKEN_QUOTATIONS])
        recorded = list(dict.fromkeys([*settings.fitness, *RECALL]))
        subject, task = f"unseen {self._target}", Task(self._target, settings.length)
        scores = score_systems(tested, systems, task, [*recorded, *shown])
        pair = {name: scores[name] for name in (TRAINED, simple)}
        record = self._record(
            Comparison(tested, settings.corpus_weights).tables(subject, pair, recorded, simple, False)
        )

        fair = self._fair(tested)
        rows = [row for row, each in enumerate(tested) if each in fair]
        scores = {name: values[rows, len(recorded) :] for name, values in scores.items()}
        comparison = Comparison([tested[row] for row in rows], settings.corpus_weights)
        tables = comparison.tables(subject, scores, shown, rival)
        standing, overall = tables[0].standing(tables[0].overall[TRAINED]), tables[0].overall
        beats_simple = overall[TRAINED].mean > overall[simple].mean
        verdict = Verdict(
            "better" if standing > 0 else "worse" if standing < 0 else "no clear difference",
            " ".join([*self._figures(tables), *self._caveats(fair)]),
            tables,
            None if beats_simple else f"the model does not beat {simple} on {shown[0].title}",
        )
        return verdict, record

    def _fair(self, examples: Sequence[Example]) -> set[Example]:
        """The documents that no earlier model was trained on, or all if those are too few."""
        new = set(examples).difference(*(overlap.documents for _, overlap in self._overlaps))
        return new if len(new) >= _FEWEST_NEW else set(examples)

    def _split(self) -> list[Split]:
        examples, seed = self._examples, self._settings.seed
        if self._held_out:
            if not all(split := hold_out(examples, self._held_out, seed)):
                raise UserError(
                    f"too few documents ({len(examples)}) to hold out {self._held_out:g} of them; "
                    "leave out --held-out, or try --held-out 0"
                )
            return [split]
        fair = self._fair(examples)
        testable, known = (
            [each for each in examples if each in fair],
            [each for each in examples if each not in fair],
        )
        is_large, count = len(testable) >= _FEWEST_TO_HOLD_OUT, METHODS[self._settings.method].folds
        splits = [hold_out(testable, _HELD_OUT, seed)] if is_large else folds(testable, count, seed)
        return [(known + seen, unseen) for seen, unseen in splits if seen and unseen]

    def _why_untested(self) -> str:
        if not self._target:
            return "This method uses no references. Compare the models with `evaluate`."
        if self._held_out == 0:
            return f"Leave out --held-out 0 to compare the model with {self._rival.name}."
        return "A test needs at least two documents."

    def _figures(self, tables: Sequence[Table]) -> list[str]:
        first, rival = tables[0], tables[0].baseline
        new, count = first.overall[TRAINED], len(self.splits)
        how = f"documents in {count}-fold cross-validation" if count > 1 else "held-out documents"
        sentences = [
            f"On {first.measure.title} the new model scores {100 * new.mean:.1f} and {rival} scores "
            f"{100 * first.overall[rival].mean:.1f} ({100 * new.difference:+.1f}, p = {new.p:.2g}), "
            f"over {new.documents} {how}."
        ]
        for table in tables[1:]:
            if table.measure not in RECALL and table.standing(table.overall[TRAINED]) < 0:
                own, other = (100 * table.overall[name].mean for name in (TRAINED, rival))
                sentences.append(f"It is worse on {table.measure.title}: {own:.1f} against {other:.1f}.")
        return sentences

    def _caveats(self, judged: set[Example]) -> list[str]:
        caveats = {}
        for model, overlap in self._overlaps:
            if not overlap.documents:
                continue
            if biased := overlap.documents & judged:
                what = overlap._replace(documents=biased).describe(len(judged))
                effect = "which flatters its score" + (
                    " and the new model's" if model == self._origin else ""
                )
                caveats[model.id] = f"Caution: {model.name} {what}, {effect}. Test on other documents."
            else:
                count = len(overlap.documents)
                caveats[model.id] = f"The test leaves out {count} that {model.name} {overlap.verb} on."
        return list(caveats.values())

    def _record(self, tables: Sequence[Table]) -> dict[str, Any]:
        scores = {
            str(table.measure): {
                "model": round(table.overall[TRAINED].mean, _DIGITS),
                table.baseline: round(table.overall[table.baseline].mean, _DIGITS),
                "p": round(table.overall[TRAINED].p, _DIGITS),
            }
            for table in tables
        }
        count = len(self.splits)
        how = {"share": 0, "folds": count} if count > 1 else {"share": self._held_out or _HELD_OUT}
        return {**how, "documents": tables[0].rows[-1].documents, **scores}
