"""Keeps the kernels' machine code on disk.

numba's own cache looks at one file only, so it serves stale code after a change to anything that the
file imports. It also raises on a damaged file, and when neither the install nor the home folder can be
written.
"""

import fcntl
import hashlib
import io
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys

# An import statement's origin, if it has one, and its names. Parsing each module would slow every start.
_IMPORT = re.compile(r"\n[ \t]*+(?:from +(\.*)([\w.]*) +)?import\b( *\((?:[^)#]++|#.*+)*+\)|(?:.*\\\n)*.*)")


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
    waiting = {file, str(Path(__file__).with_name("compiler.py"))}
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


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which takes longer than loading every kernel.
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)
        return None

    def has(self, signature: Any, context: Any) -> bool:
        return self._index_key(signature, context.codegen()) in self._cache_file._load_index()

    @contextmanager
    def claim(self, wait: bool) -> Iterator[bool]:
        """Keeps other processes from compiling this kernel too. False if one already is."""
        with ExitStack() as held:
            is_free = True
            try:
                self._impl.locator.ensure_cache_path()
                lock = held.enter_context(Path(self.cache_path, f"{self._impl.filename_base}.lock").open("w"))
                fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                is_free = not isinstance(error, BlockingIOError)  # A folder may be read-only.
            yield is_free

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
