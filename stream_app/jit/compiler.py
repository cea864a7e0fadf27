"""Compiles kernels with numba and keeps the machine code on disk.

numba's own cache looks at one file only, so it serves stale code after a change to anything that the
file imports. It also raises on a damaged file, and when neither the install nor the home folder can be
written.
"""

import gc
import hashlib
import io
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import rtsys
from numba.core.typing import templates
from numpy.typing import NDArray

from stream_app.jit.cold_start import announce_compiling, runs_as_python

Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

# An import statement's origin, if it has one, and its names. Parsing each module would slow every start.
_IMPORT = re.compile(r"\n[ \t]*+(?:from +(\.*)([\w.]*) +)?import\b( *\((?:[^)#]++|#.*+)*+\)|(?:.*\\\n)*.*)")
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
    if numba.config.DISABLE_JIT or runs_as_python(function.__module__):
        # Hashes overflow on purpose, and compiled arithmetic never warns.
        return np.errstate(all="ignore")(function)
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher.compile = _without_collecting()(dispatcher.compile)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def kernel_helper(function: Function, inline: bool = False) -> Function:
    """Mark a function that kernels call. It compiles faster than a kernel, having no Python entry."""
    # Reference counts are atomic, and can cost more than a short helper's own work.
    result: object = function.__annotations__["return"]
    returns_numbers = _NUMBERS.issuperset(get_args(result) if get_origin(result) is tuple else [result])
    owns_arrays = not returns_numbers or not _ALLOCATORS.isdisjoint(function.__code__.co_names)
    options = {"_nrt": owns_arrays, "no_cpython_wrapper": True, "forceinline": inline, **_OPTIONS}
    overload = templates.make_overload_template(function, lambda *_: function, options, False, "never")

    class Widening(overload):  # type: ignore[misc, valid-type]
        """Passes every signed integer as int64. numba would compile a helper again for each mix of widths."""

        def generic(self, arguments: Any, keywords: Any) -> Any:
            widened = (numba.int64 if getattr(each, "signed", False) else each for each in arguments)
            return super().generic(tuple(widened), keywords)

    templates.infer_global(function, numba.types.Function(templates.infer(Widening)))
    return function


def inlined_helper(function: Function) -> Function:
    """A helper that is copied into its callers. Passing many arrays can cost more than its work."""
    return kernel_helper(function, inline=True)


@kernel_helper
def at(numbers: Ints, place: int) -> int:
    """`numbers[place]`, if neither is negative. It lets numba omit its checks for negative indexes."""
    return np.int64(np.uint32(numbers[np.uint32(place)]))  # type: ignore[return-value]


@cache
def cache_folder() -> Path | None:
    if chosen := os.environ.get("MUSE_STREAM_CACHE_DIR"):
        return Path(chosen)
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", "/")) / ".cache")
    for folder in (home / "muse-stream", Path(tempfile.gettempdir()) / f"muse-stream-{os.getuid()}"):
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The files are code, so a folder that another user owns is not safe.
            if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                return folder
    return None


@cache
def _read_module(file: str, package: str) -> tuple[str, frozenset[str]]:
    """A module's hash, and the files that it imports from the top-level package in the folder `package`."""
    source = Path(file).read_text(encoding="utf-8")
    root, top = os.path.split(package)
    imported = set()
    for dots, origin, rest in _IMPORT.findall(f"\n{source}"):
        # Any of the names may be a module. Those that are not match no file.
        names = [name.split(".") for name in re.findall(r"[\w.]+", rest)]
        if dots or origin.partition(".")[0] == top:
            start = Path(file).parents[len(dots) - 1] if dots else root
            base = f"{start}/{origin.replace('.', '/')}".rstrip("/")
            imported |= {base, *(f"{base}/{name[0]}" for name in names)}
        elif not origin:
            # `import a.b.c` also gives access to what `a` and `a.b` hold.
            own = [name for name in names if name[0] == top]
            imported |= {"/".join([root, *name[: end + 1]]) for name in own for end in range(len(name))}
    files = frozenset(filter(None, map(_module_file, imported)))
    return hashlib.sha256(source.encode()).hexdigest(), files


@cache
def _module_file(stem: str) -> str | None:
    return next(filter(os.path.isfile, (f"{stem}/__init__.py", f"{stem}.py")), None)


@cache
def _fingerprint(module: str, file: str) -> str:
    """A hash of a module and of every module of its top-level package that it imports, directly or not."""
    depth = module.count(".") + (Path(file).name == "__init__.py")
    package = str(Path(file).parents[depth] / module.partition(".")[0])
    hashes: dict[str, str] = {}
    waiting = {file, __file__}
    while waiting:
        current = waiting.pop()
        hashes[current], imported = _read_module(current, package)
        waiting |= imported - hashes.keys()
    parts = [
        numba.__version__,
        str(numba.config.BOUNDSCHECK),
        module,
        *map(hashes.__getitem__, sorted(hashes)),
    ]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._fingerprint = _fingerprint(function.__module__, file)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(Path(cache_folder() or os.devnull) / self._fingerprint)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(4)


def _is_intact(file: str) -> bool:
    with suppress(OSError):
        content = Path(file).read_bytes()
        return content[-4:] == _checksum(content[:-4])
    return False


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Ends each file with a checksum, which pickle ignores. A damaged file counts as missing."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (buffer := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(buffer.getvalue() + _checksum(buffer.getvalue()))

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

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
