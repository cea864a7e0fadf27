"""Hooks for a start with no compiled kernels on disk. Importing this module does not load numba."""

import logging
from collections.abc import Callable
from functools import cache

listeners: list[Callable[[], None]] = []
_uncompiled_packages: list[str] = []


def leave_uncompiled(package: str) -> None:
    """Run a package's kernels as plain Python in this process. Call this before importing the package."""
    _uncompiled_packages.append(f"{package}.")


def runs_as_python(module: str) -> bool:
    return module.startswith(tuple(_uncompiled_packages))


@cache
def announce_compiling() -> None:
    logging.getLogger(__name__).warning("Compiling for this machine, once. It takes about half a minute.")
    for listener in listeners:
        listener()
