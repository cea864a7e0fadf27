"""Writes to a terminal, without letting a document's text act as control codes."""

import sys
from typing import TYPE_CHECKING, Any

from stream_app.display import counted, harmless

if TYPE_CHECKING:
    from rich.console import Console

__all__ = ["counted", "harmless", "make_console", "warn"]


def warn(message: object) -> None:
    """One line on standard error."""
    print(f"muse-stream: {harmless(message)}", file=sys.stderr, flush=True)


def make_console(**settings: Any) -> "Console":
    """A rich console that reads no markup or emoji codes in what it prints."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, **settings)
