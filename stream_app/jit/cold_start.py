"""What to do about a kernel that is not yet compiled. Importing this module does not load numba."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from functools import cache


class WhenMissing(Enum):
    COMPILE = auto()  # or wait for the process that is compiling it
    SHARE = auto()  # Compile it, unless another process is. Then run it as plain Python, to reach the next.
    INTERPRET = auto()  # Run it as plain Python, which is hundreds of times slower.


policy = ContextVar("policy", default=WhenMissing.COMPILE)
listeners: list[Callable[[], None]] = []


@contextmanager
def when_missing(action: WhenMissing) -> Iterator[None]:
    token = policy.set(action)
    try:
        yield
    finally:
        policy.reset(token)


@cache
def announce_compiling() -> None:
    message = "Compiling for this machine, once. Commands are slow until that ends, in a minute or so."
    logging.getLogger(__name__).warning(message)
    for listener in listeners:
        listener()
