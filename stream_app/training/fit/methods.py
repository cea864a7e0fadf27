"""The kinds of training. Splits, reports and experiments work for any that is listed here."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from stream_app.models.model_file import ModelFile
from stream_app.training.corpora.example import Example, Target
from stream_app.training.fit.background_counts import fit_background
from stream_app.training.fit.coverage_networks import fit_coverage
from stream_app.training.fit.feature_weights import fit_feature_weights
from stream_app.training.fit.headline_weights import fit_headline_weights
from stream_app.training.fit.parser_weights import fit_parser_weights
from stream_app.training.fit.uam_weights import fit_uam_weights
from stream_app.training.optimizers.search import Progress
from stream_app.training.settings import Settings

# Returns a model file's content. Its `training` section is merged into the trainer's record.
Fit = Callable[[Sequence[Example], Settings, ModelFile | None, Progress], dict[str, Any]]


class Method(NamedTuple):
    fit: Fit
    target: Target | None  # the references that it learns from and is scored on; None takes any document
    default_start: str | None = None  # the built-in model that `fit` starts from if it is given none
    folds: int = 5  # for the verdict. Fitting all folds takes `folds - 1` times as long as fitting the model


METHODS = {
    "muse": Method(fit_feature_weights, "summaries"),
    "coverage": Method(fit_coverage, "summaries"),
    "uam": Method(fit_uam_weights, "summaries", folds=2),
    "headline": Method(fit_headline_weights, "headlines", "default"),
    "parser": Method(fit_parser_weights, "headlines", "uam"),
    "background": Method(fit_background, None, "default"),
}
