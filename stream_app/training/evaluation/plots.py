"""The report's plots, as SVG."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# x and y, for each of the lines that share a name and a colour.
Lines = Mapping[str, Sequence[tuple[Sequence[float], Sequence[float]]]]

_STYLE: dict[Any, Any] = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    # The browser draws the text, so names in any script show, and a dollar sign is not mathematics.
    "svg.fonttype": "none",
    "svg.hashsalt": "muse-stream",
    "text.parse_math": False,
}
_MARKERS = "osD^v"


def line_plot(lines: Lines, x_label: str, y_label: str, dots: bool = True) -> str:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((8, 3.4), layout="constrained")
        axes, handles = figure.subplots(), []
        for number, runs in enumerate(lines.values()):
            marker = _MARKERS[number // 10 % len(_MARKERS)] if dots else None
            drawn = [axes.plot(x, y, color=f"C{number}", marker=marker, markersize=4)[0] for x, y in runs]
            handles.append(drawn[0])
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(
            handles, list(map(_label, lines)), loc="outside right upper", ncols=1 + len(lines) // 17
        )
        return _svg(figure)


def weight_plot(runs: Sequence[Mapping[str, float]]) -> str:
    """The mean weight of each feature as a bar, and a dot for each of several runs."""
    names = sorted({name for run in runs for name in run})
    weights = np.array([[run.get(name, 0.0) for name in names] for run in runs])
    order = np.argsort(-weights.mean(axis=0), kind="stable")
    means = weights.mean(axis=0)[order]
    with matplotlib.rc_context(_STYLE):
        figure = Figure((8, 3.2), layout="constrained")
        axes = figure.subplots()
        axes.bar(
            [names[place] for place in order], means, color=["C0" if mean > 0 else "C3" for mean in means]
        )
        for run in weights if len(runs) > 1 else ():
            axes.plot(run[order], ".", color="#333333", markersize=2)
        axes.tick_params(axis="x", labelrotation=90, labelsize=8)
        axes.set(ylabel="weight", xlim=(-1, len(names)))
        return _svg(figure)


def _label(name: str) -> str:
    printable = "".join(character if character.isprintable() else "\ufffd" for character in name)
    return printable if len(printable) <= 28 else f"…{printable[-27:]}"


def _svg(figure: Figure) -> str:
    output = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(output, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return output.getvalue()
