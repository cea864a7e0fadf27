"""An evaluation as one HTML file, which loads nothing and runs nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template

from stream_app.models.model_file import ModelFile
from stream_app.training.evaluation import curves
from stream_app.training.evaluation.plots import line_plot, weight_plot
from stream_app.training.evaluation.run import Evaluation, EvaluationSettings, TargetResults
from stream_app.training.evaluation.tables import LEGEND, Grid, grids, overview

_PAGE = Path(__file__).with_name("report.html")
_MARKS = {"▲": "better", "▼": "worse"}


def render(evaluation: Evaluation) -> str:
    plan = evaluation.plan
    models: dict[str, Sequence[ModelFile]] = {name: [model] for name, model in plan.models.items()}
    for results in evaluation.by_target:
        models |= results.trained
    sections = [html for results in evaluation.by_target for html in _target_results(results, plan)]
    return Template(_PAGE.read_text(encoding="utf-8")).substitute(
        models=", ".join(f"<code><bdi>{escape(model.id)}</bdi></code>" for model in plan.models.values()),
        warnings="".join(f'<p class="warning">Warning: {escape(each)}.</p>' for each in evaluation.warnings),
        legend=escape(LEGEND),
        sections="\n".join([*sections, *_convergence(models), *_weights(models)]),
        settings=escape(json.dumps(evaluation.as_json()["settings"], indent=2)),
    )


def _target_results(results: TargetResults, plan: EvaluationSettings) -> Iterator[str]:
    yield f"<h2>{results.task.target.capitalize()}</h2>"
    yield _table(overview(results.main_tables))
    yield from (_table(grid) for table in results.tables for grid in reversed(grids(table)))
    measure = f"{results.tables[0].measure}, percent"
    plot = line_plot(curves.by_document_length(results, plan), "words in the document", measure)
    yield _figure(plot, "Quality against the length of the document")
    if results.task.target == "summaries":
        plot = line_plot(curves.by_summary_length(results, plan), "words in the summary, at most", measure)
        yield _figure(plot, "Quality against the length of the summary")


def _convergence(models: Mapping[str, Sequence[ModelFile]]) -> Iterator[str]:
    if lines := curves.convergence(models):
        yield "<h2>Convergence</h2>"
        plot = line_plot(lines, "generation", "gain in the best fitness, points", dots=False)
        yield _figure(plot, "Each run on its own training documents and measure")


def _weights(models: Mapping[str, Sequence[ModelFile]]) -> Iterator[str]:
    weighted = {name: runs for name, runs in models.items() if len(runs[0].weights) > 1}
    if weighted:
        yield "<h2>Weights</h2>"
    for name, runs in weighted.items():
        caption = name if len(runs) == 1 else f"{name}: the mean of {len(runs)} runs, with a dot for each"
        yield _figure(weight_plot([run.weights for run in runs]), caption)


def _table(grid: Grid) -> str:
    header = "".join(f'<th scope="col"><bdi>{escape(cell)}</bdi></th>' for cell in grid.header)
    rows = "".join(
        f'<tr><th scope="row"><bdi>{escape(label)}</bdi></th>{"".join(map(_cell, cells))}</tr>'
        for label, *cells in grid.rows
    )
    table = f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"
    return f'<h3>{escape(grid.title)}</h3><div class="wide" tabindex="0">{table}</div>'


def _cell(text: str) -> str:
    return f'<td class="{_MARKS.get(text[-1:], "plain")}">{escape(text.rstrip(" ▲▼"))}</td>'


def _figure(svg: str, caption: str) -> str:
    """As an image, so that nothing in a plot can act as part of the page."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<h3>{escape(caption)}</h3><img src="{source}" alt="Plot: {escape(caption)}">'
