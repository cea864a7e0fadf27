"""How time and memory grow with a document, and what the worst ones within the size limit cost."""

import itertools
import json
import multiprocessing
import re
import time
import tracemalloc
from pathlib import Path
from statistics import median

from benchmarks.timing import in_turns, print_table, whole_message
from stream_app.errors import DocumentError
from stream_app.models.model_file import load_model
from stream_app.pipeline import warm_up

MODELS = ("default", "muse", "uam")
SIZES = (4_000, 40_000, 400_000)
LIMIT = 990_000


def _filled(piece):
    return piece * (LIMIT // len(json.dumps(piece, ensure_ascii=False).encode()[1:-1]))


def _worst():
    one_word = " ".join(f"Wo{number:05x}." for number in range(100_000))
    return {
        "100,000 one-word sentences": {"text": one_word},
        "the same, all asked for": {"text": one_word, "options": {"ratio": 1}},
        "the same, all matching a query": {"text": one_word, "options": {"query": "Wo*"}},
        "one word repeated, and 100 phrases of it": {
            "text": "a " * 450_000,
            "options": {"query": ["a " * size for size in range(1, 101)]},
        },
        "one sentence repeated": {"text": _filled("The vote was put off again. ")},
        "no space": {"text": _filled("a")},
        "no space, Chinese": {"text": _filled("大桥今天恢复通车")},
        "no space, Thai": {"text": _filled("รถไฟสายเหนือ")},
        "no stop": {"text": " ".join(f"w{number}" for number in range(130_000))},
        "unclosed quotes": {"text": _filled('He said "so (and «then ')},
        "a run of dots": {"text": _filled(".")},
        "combining marks": {"text": "a" + _filled("\u0301")},
        "nested tags": {"text": _filled("<div>x"), "format": "html"},
        "tags nested to the limit": {
            "text": _filled("<div>" * 200 + "Deep." + "</div>" * 200),
            "format": "html",
        },
    }


def growth(messages):
    whole = "\n\n".join(json.loads(message)["text"] for message in messages)
    pieces = itertools.cycle(whole)
    batches = {
        size: [json.dumps({"text": "".join(itertools.islice(pieces, size))}).encode() for _ in range(5)]
        for size in SIZES
    }
    rows = []
    for model in MODELS:
        job = whole_message(model)
        times = in_turns({size: (job, batch) for size, batch in batches.items()}, rounds=3)
        for unit, values in (
            ("ms", [1e3 * median(times[size]) for size in SIZES]),
            ("MB", [_peak_bytes(job, batches[size]) / 1e6 for size in SIZES]),
        ):
            steps = ", ".join(f"{more / less:.1f}" for less, more in itertools.pairwise(values))
            rows.append([model, unit, *(f"{value:.2f}" for value in values), steps])
    print_table("Growth", ["Model", "", *(f"{size // 1000} KB" for size in SIZES), "Times for ten"], rows)


def _peak_bytes(job, messages):
    """tracemalloc sees numpy's and numba's arrays as well as Python's objects."""
    tracemalloc.start()
    for message in messages:
        job(message)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def worst_cases():
    for model in MODELS:
        warm_up(load_model(model))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        rows = [[name, *fresh.apply(_cost, [name])] for name in _worst()]
    print_table("Worst cases", ["A megabyte of", *(f"{model}, s" for model in MODELS), "Process, MB"], rows)


def _cost(name):
    message, cells = json.dumps(_worst()[name], ensure_ascii=False).encode(), []
    for model in MODELS:
        warm_up(load_model(model))
        began, note = time.process_time(), ""
        try:
            whole_message(model)(message)
        except DocumentError as error:
            note = f" ({error.code})"
        cells.append(f"{time.process_time() - began:.2f}{note}")
    # Not getrusage, whose peak is inherited from the parent.
    return [*cells, int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1000]
