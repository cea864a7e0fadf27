"""`muse-stream evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from stream_app.cli.options.corpora import Corpora, with_corpora
from stream_app.cli.options.documents import flag
from stream_app.cli.options.training import LENGTH, Start, Training, with_settings
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError

commands = typer.Typer()

_MEASURES = "Repeatable. Without any: rouge-1, rouge-2, rouge-1-f, rouge-2-f and broken-quotations."
_EXPERIMENTS = "baselines, features, cross-validation, optimizers, leave-language-out or cross-language."


@commands.command()
@with_settings
@with_corpora
def evaluate(
    corpora: Corpora,
    settings: Training,
    model: Annotated[
        list[str] | None, flag("model", "Repeatable. Without any, default, lead and textrank.", metavar="M")
    ] = None,
    measure: Annotated[list[str] | None, flag("measure", _MEASURES, metavar="MEASURE")] = None,
    baseline: Annotated[
        str, flag("baseline", "What the others are tested against.", metavar="M")
    ] = "opening",
    experiment: Annotated[
        list[str] | None, flag("experiment", f"Repeatable: {_EXPERIMENTS}", metavar="NAME")
    ] = None,
    folds: Annotated[int, flag("folds", "For cross-validation.", min=2, metavar="K")] = 10,
    as_json: Annotated[bool, flag("json", "Print JSON, not tables.")] = False,
    report: Annotated[
        Path | None, flag("report", "Write an HTML report with plots.", metavar="FILE", readable=False)
    ] = None,
    cut_words: Annotated[
        int | None,
        flag(
            "cut-words", "Overfill, then cut there, as the paper does.", LENGTH, min=1, max=10**6, metavar="N"
        ),
    ] = None,
    start: Start = None,
) -> None:
    """Score models against people's summaries and headlines."""
    from stream_app.cli.output.score_tables import print_tables, showing_progress
    from stream_app.extras import import_extra
    from stream_app.models.model_file import read_model_file
    from stream_app.training.corpora.example import TARGETS
    from stream_app.training.evaluation import run as evaluation
    from stream_app.training.scoring.comparison import USUAL_MEASURES, measure_named

    if report:
        corpora.check_output(report)
        import_extra("matplotlib", "--report", "train")
    names = [*(model or ["default", "lead", "textrank"]), *([baseline] if baseline != "opening" else [])]
    plan = evaluation.EvaluationSettings(
        models={name: read_model_file(name) for name in names},
        settings=_with_cut(settings, cut_words) if cut_words else settings,
        start=read_model_file(start) if start else None,
        experiments=list(dict.fromkeys(experiment or [])),
        measures=list(dict.fromkeys(map(measure_named, measure))) if measure else USUAL_MEASURES,
        baseline=baseline,
        folds=folds,
        cut_words=cut_words,
    )
    examples = corpora.read(TARGETS, settings)
    with showing_progress() as progress:
        result = evaluation.evaluate(examples, plan, progress)
    if as_json:
        print(json.dumps(result.as_json(), indent=1))
    else:
        print_tables(
            result.tables, [each.main_tables for each in result.by_target if len(each.main_tables) > 1]
        )
    for warning in result.warnings:
        warn(f"warning: {warning}")
    if report:
        from stream_app.training.evaluation.report import render

        with showing_progress() as progress:
            progress(f"writing {report}")
            report.write_text(render(result), encoding="utf-8", errors="replace")
    raise typer.Exit(int(corpora.had_problems))


def _with_cut(settings: Training, words: int) -> Training:
    """Make the experiments train for the length at which they are scored."""
    from dataclasses import replace

    length, given = settings.length, settings.length.defaults
    if length.match_references or given.max_words or given.max_chars or given.max_sentences or given.ratio:
        raise UserError("--cut-words is the summary's length, so it cannot go with another")
    return replace(settings, length=replace(length, defaults=given.model_copy(update={"max_words": words})))
