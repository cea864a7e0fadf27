"""`--config FILE`: a TOML file whose keys are the flags' names. Flags and variables go over it."""

import difflib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.main import get_command

from stream_app.cli.options.documents import flag
from stream_app.errors import UserError


def add_config_flag(root: Any) -> None:
    """Give every command the flag. One file serves them all, so each takes the keys that it knows."""
    commands = list(_commands(root))
    known = {key for command in commands for key in _flags(command)}

    def load(context: typer.Context, path: Path | None) -> None:
        if path:
            flags, settings = _flags(context.command), _read(path, known)
            context.default_map = {
                flags[key].name: _as_argument(value, flags[key], f"{path}: {key}")
                for key, value in settings.items()
                if key in flags
            }

    details = {"metavar": "FILE", "is_eager": True, "expose_value": False, "callback": load}
    option = flag("config", "A TOML file of settings, under the flags' names.", None, **details)

    def holder(config: Annotated[Path | None, option] = None) -> None:
        """typer builds an option only from a function's parameter."""

    (app := typer.Typer(add_completion=False)).command()(holder)
    parameters = get_command(app).params
    for command in commands:
        command.params += parameters


def _commands(group: Any) -> Iterator[Any]:
    for command in group.commands.values():
        yield from _commands(command) if hasattr(command, "commands") else [command]


def _flags(command: Any) -> dict[str, Any]:
    return {name[2:]: each for each in command.params for name in each.opts if name.startswith("--")}


def _read(path: Path, known: set[str]) -> dict[str, Any]:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{path}: not valid TOML: {error}") from None
    for key, value in settings.items():
        if isinstance(value, dict):
            raise UserError(
                f"{path}: {key!r} is a table, but the file takes only lines such as max-words = 50"
            )
        if key not in known:
            hint = "".join(f"; did you mean {each}?" for each in difflib.get_close_matches(key, known, 1))
            raise UserError(f"{path}: {key!r} is not the name of a flag{hint}")
    return settings


def _as_argument(value: Any, option: Any, place: str) -> Any:
    """The value as it would be typed, so that it gets the same checks."""
    if option.is_flag:
        if not isinstance(value, bool):
            raise UserError(f"{place} must be true or false")
        return value
    values = value if isinstance(value, list) and option.multiple else [value]
    if any(isinstance(each, bool | list | dict) for each in values):
        raise UserError(f"{place} must be a string or a number{', or a list of them' * option.multiple}")
    typed = [str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in values]
    return typed if option.multiple else typed[0]
