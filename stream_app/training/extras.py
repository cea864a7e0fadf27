"""Libraries that only the `train` extra installs."""

from importlib import import_module
from typing import Any

from stream_app.errors import UserError


def import_extra(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise UserError(
            f"{purpose} needs the train extra: pip install '.[train]' in the project's folder"
        ) from None
