"""The numbers behind the report's plots."""

from collections.abc import Mapping, Sequence

import numpy as np

from stream_app.messages.document import Options
from stream_app.models.model_file import ModelFile
from stream_app.training.corpora.example import Length
from stream_app.training.evaluation.run import EvaluationSettings, TargetResults
from stream_app.training.scoring.comparison import Comparison, score_systems
from stream_app.training.scoring.systems import Task

Curves = dict[str, list[tuple[Sequence[float], Sequence[float]]]]

_SUMMARY_WORDS = (25, 50, 100, 150, 200)
_LENGTH_GROUPS = 5


def by_document_length(results: TargetResults, plan: EvaluationSettings) -> Curves:
    """The MUSE paper's figure 6, with the documents in groups of equal size."""
    words = np.array([example.text.budget_words.sum() for example in results.examples])
    edges = np.quantile(words, np.linspace(0, 1, _LENGTH_GROUPS + 1)[1:-1])
    numbers = np.searchsorted(edges, words)
    groups = [numbers == number for number in np.unique(numbers)]
    comparison = Comparison(results.examples, plan.settings.corpus_weights)
    medians = [float(np.median(words[group])) for group in groups]
    return {
        name: [(medians, [100 * comparison.mean(scores[:, 0], group) for group in groups])]
        for name, scores in results.scores.items()
    }


def by_summary_length(results: TargetResults, plan: EvaluationSettings) -> Curves:
    comparison = Comparison(results.examples, plan.settings.corpus_weights)
    tasks = (
        Task("summaries", Length(Options(max_words=words)), words if plan.cut_words else None)
        for words in _SUMMARY_WORDS
    )
    scores = [score_systems(results.examples, results.systems, task, plan.measures[:1]) for task in tasks]
    return {
        name: [(_SUMMARY_WORDS, [100 * comparison.mean(each[name][:, 0]) for each in scores])]
        for name in results.scores
    }


def convergence(models: Mapping[str, Sequence[ModelFile]]) -> Curves:
    """The rise of the best fitness over the generations, for the models whose files record it."""
    curves: Curves = {}
    for name, runs in models.items():
        for best in filter(None, map(_best_fitness, runs)):
            curves.setdefault(name, []).append((range(1, len(best) + 1), [each - best[0] for each in best]))
    return curves


def _best_fitness(model: ModelFile) -> list[float]:
    # A file's `training` may hold anything.
    history = model.training.get("convergence")
    pairs = [pair for pair in history if isinstance(pair, list) and pair] if isinstance(history, list) else []
    return [100 * best for best, *_ in pairs if isinstance(best, float)]
