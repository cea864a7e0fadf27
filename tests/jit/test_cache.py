"""Machine code on disk is reused, unless it is out of date or damaged."""

import json
import os
import subprocess
import sys

import pytest

from stream_app.jit import cache
from stream_app.jit.cold_start import WhenMissing, when_missing
from stream_app.jit.compiler import kernel, kernel_helper
from tests.fixtures.requirements import ROOT

HEAD = f"""\
from typing import TYPE_CHECKING, NamedTuple
from {kernel.__module__} import {kernel.__name__} as kernel
from {kernel_helper.__module__} import {kernel_helper.__name__} as helper
"""
HELPER = "@helper\ndef value() -> int:\n    return 111\n"
# Both fields have one type, so that numba cannot tell when they change places.
PAIR = "class Pair(NamedTuple):\n    first: int\n    second: int\nPAIR = Pair(111, 222)\n"
# Each case is a package: what its kernel's module imports, what the kernel returns, and its other files.
# "@@" stands for the package's name. The edit changes every result from 111 to 222.
CASES = {
    "itself": ("", "111", {}),
    "same_module": (HELPER, "value()", {}),
    "absolute": ("from @@.leaf import value", "value()", {"leaf": HELPER}),
    "other_kernel": ("from @@.leaf import value", "value()", {"leaf": HELPER.replace("helper", "kernel")}),
    "relative": ("from .leaf import value", "value()", {"leaf": HELPER}),
    "relative_module": ("from . import leaf", "leaf.value()", {"leaf": HELPER}),
    "module_from_package": ("from @@ import leaf as other", "other.value()", {"leaf": HELPER}),
    "import_as": ("import @@.leaf as other", "other.value()", {"leaf": HELPER}),
    "dotted": ("import os, @@.leaf", "@@.leaf.value()", {"leaf": HELPER}),
    "parent_of_dotted": ("import @@.leaf", "@@.VALUE", {"leaf": "", "__init__": "VALUE = 111"}),
    "star": ("from .leaf import *", "value()", {"leaf": HELPER}),
    "parentheses": (
        "from @@ import (\n    empty,  # (unused)\n    leaf,\n)",
        "leaf.value()",
        {"empty": "", "leaf": HELPER},
    ),
    "backslash": ("from @@ import \\\n    leaf", "leaf.value()", {"leaf": HELPER}),
    "re_export": (
        "from @@.inner import value",
        "value()",
        {"inner/__init__": "from .leaf import value", "inner/leaf": HELPER},
    ),
    "other_package": (
        "from .inner.middle import outer",
        "outer()",
        {
            "inner/middle": "from ..leaf import value\n@helper\ndef outer() -> int:\n    return value()",
            "leaf": HELPER,
        },
    ),
    "constant": (
        "from .middle import VALUE",
        "VALUE",
        {"middle": "from .leaf import BASE\nVALUE = abs(BASE)", "leaf": "BASE = 111"},
    ),
    "circle": (
        "from @@.leaf import value",
        "value()",
        {"leaf": f"if TYPE_CHECKING:\n    from .main import run\n{HELPER}"},
    ),
    "named_tuple": ("if TYPE_CHECKING:\n    from @@.pair import Pair", "given.first", {"pair": PAIR}),
    "unrelated": ("from .leaf import VALUE", "VALUE", {"leaf": "VALUE = 7", "unused": HELPER}),
}
PROGRAM = """
import importlib, json, sys
found = {}
for case in sys.argv[1:]:
    run = importlib.import_module(f"sample.{case}.main").run
    given = importlib.import_module(f"sample.{case}.pair").PAIR if case == "named_tuple" else 0
    found[case] = [run(given), "loaded" if run.stats.cache_hits else "compiled"]
print(json.dumps(found))
"""


def write_package(folder, cases):
    for case, (imports, result, others) in cases.items():
        main = f"{imports}\n@kernel\ndef run(given):\n    return {result}\n"
        for name, source in {"__init__": "", "main": main, **others}.items():
            file = folder / "sample" / case / f"{name}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(HEAD + source.replace("@@", f"sample.{case}"))
    (folder / "sample/__init__.py").touch()


def run_kernels(folder, cases):
    """In a new process, as after an upgrade. Gives each kernel's result and where its code came from."""
    variables = {"MUSE_STREAM_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-B", "-c", PROGRAM, *cases],
        cwd=folder,
        env={**os.environ, **variables, "NUMBA_DISABLE_JIT": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def before_and_after_an_edit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    write_package(folder, CASES)
    before = run_kernels(folder, CASES)
    for file in folder.glob("sample/**/*.py"):
        source = file.read_text()
        swapped = source.replace("first: int\n    second: int", "second: int\n    first: int")
        file.write_text(swapped if file.stem == "pair" else source.replace("111", "222"))
    return before, run_kernels(folder, CASES)


@pytest.mark.parametrize("case", [case for case in CASES if case != "unrelated"])
def test_an_edit_reaches_the_kernel(before_and_after_an_edit, case):
    assert [each[case] for each in before_and_after_an_edit] == [[111, "compiled"], [222, "compiled"]]


def test_an_edit_elsewhere_compiles_nothing(before_and_after_an_edit):
    assert [each["unrelated"] for each in before_and_after_an_edit] == [[7, "compiled"], [7, "loaded"]]


def test_a_damaged_file_is_compiled_again_and_replaced(tmp_path):
    damages = {
        "empty": lambda data: b"",
        "cut": lambda data: data[: len(data) // 2],
        "zeros": lambda data: bytes(len(data)),
        "one_byte": lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
    }
    # numba keeps an index (.nbi) and the code (.nbc) for each kernel.
    cases = [f"{damage}_{ending}" for damage in damages for ending in ("nbi", "nbc")]
    write_package(tmp_path, {case: (f"# {case}", "111", {}) for case in cases})
    run_kernels(tmp_path, cases)
    for case, folder in zip(cases, (tmp_path / "cache").iterdir(), strict=True):
        damage, _, ending = case.rpartition("_")
        (file,) = folder.glob(f"*.{ending}")
        file.write_bytes(damages[damage](file.read_bytes()))
    assert run_kernels(tmp_path, cases) == {case: [111, "compiled"] for case in cases}
    assert run_kernels(tmp_path, cases) == {case: [111, "loaded"] for case in cases}


def test_a_process_that_shares_the_work_passes_over_a_kernel_that_another_is_compiling(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)

    @kernel
    def double(number):
        return 2 * number

    with when_missing(WhenMissing.SHARE):
        with double._cache.claim(wait=True):
            assert (double(2), double.signatures) == (4, [])
        assert (double(2), len(double.signatures)) == (4, 1)
