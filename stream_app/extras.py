"""Libraries that only an extra installs."""

from importlib import import_module
from typing import Any

from stream_app.errors import UserError


def import_extra(module: str, purpose: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise UserError(f"{purpose} needs the {extra} extra: pip install 'muse-stream[{extra}]'") from None
