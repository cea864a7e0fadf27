"""The moment when a kernel is first not found on disk. Listening for it does not load numba."""

import logging
from collections.abc import Callable
from functools import cache

listeners: list[Callable[[], None]] = []


@cache
def announce_compiling() -> None:
    logging.getLogger(__name__).warning("Compiling for this machine, once. It takes about half a minute.")
    for listener in listeners:
        listener()
