"""Lets several commands share a group of flags."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., Any]


def option_group(name: str, build: Command) -> Callable[[Command], Command]:
    """A decorator that gives a command the flags of `build`, and passes it the result as `name`."""
    flags = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @wraps(command, updated=())
        def run(**values: Any) -> Any:
            built = build(**{flag: values.pop(flag) for flag in flags})
            return command(**values, **{name: built})

        own = [each for each in inspect.signature(command).parameters.values() if each.name != name]
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *flags.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
