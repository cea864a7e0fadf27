"""Compiles kernels with numba and keeps the machine code on disk.

numba's own cache looks at one file only, so it serves stale code after a change to anything that the
file imports, and it raises when neither the install nor the home folder can be written.
"""

import gc
import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray

from stream_app.cold_start import announce_compiling

Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_OWN_IMPORT = re.compile(r"^from stream_app\.([\w.]+) import", re.MULTILINE)
_ALLOCATORS = frozenset({"copy", "empty", "full", "ones", "zeros"})
_NUMBERS = frozenset({None, bool, int, float, np.uint64})
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba makes so many objects that collecting garbage among them is a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher.compile = _without_collecting()(dispatcher.compile)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Mark a function that kernels call. It compiles faster than a kernel, having no Python entry."""
    # Reference counts are atomic, and can cost more than a short step's own work.
    result: object = function.__annotations__["return"]
    returns_numbers = _NUMBERS.issuperset(get_args(result) if get_origin(result) is tuple else [result])
    owns_arrays = not returns_numbers or not _ALLOCATORS.isdisjoint(function.__code__.co_names)
    return cast(Function, register_jitable(_nrt=owns_arrays, **_OPTIONS)(function))


@step
def at(numbers: Ints, place: int) -> int:
    """`numbers[place]` where neither is negative, which spares every use of it a check for wrapping round."""
    return np.int64(np.uint32(numbers[np.uint32(place)]))  # type: ignore[return-value]


@cache
def cache_folder() -> Path | None:
    if chosen := os.environ.get("MUSE_STREAM_CACHE_DIR"):
        return Path(chosen)
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", "/")) / ".cache")
    for folder in (home / "muse-stream", Path(tempfile.gettempdir()) / f"muse-stream-{os.getuid()}"):
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The files are code, so another user's folder will not do.
            if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                return folder
    return None


@cache
def _fingerprint(file: Path) -> str:
    """A hash of a module and of every module of ours that it imports names from."""
    source = file.read_text(encoding="utf-8")
    imported = (_PACKAGE / f"{name.replace('.', '/')}.py" for name in _OWN_IMPORT.findall(source))
    parts = [
        numba.__version__,
        str(numba.config.BOUNDSCHECK),
        source,
        *(_fingerprint(path) for path in imported if path.is_file()),
    ]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(Path(cache_folder() or os.devnull) / _fingerprint(Path(self._py_file)))


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which takes longer than loading every kernel.
        rtsys.initialize(context)
        with suppress(OSError):
            if (found := self._load_overload(signature, context)) is not None:
                return found
        announce_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
