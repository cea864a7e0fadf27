"""The `muse-stream` command."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from stream_app.cli import commands, other_cores
from stream_app.cli.config_file import add_config_flag
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError
from stream_app.jit import cold_start

# --help lists the commands in the order in which a new user needs them.
ORDER = """
    demo summarize stories digest worker send poll tail console model watchlist notify dead-letters train
    evaluate
"""


class _OrderedGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        known = [name for name in ORDER.split() if name in self.commands]
        return known + sorted(self.commands.keys() - known)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import distributions

        print("muse-stream", next((each.version for each in distributions(name="muse-stream")), "0.0+source"))
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=_OrderedGroup,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def muse_stream(
        version: Annotated[
            bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
        ] = False,
    ) -> None:
        """Summarize documents in any language, from files or from Kafka.

        Every setting is also an environment variable: --max-words is MUSE_STREAM_MAX_WORDS. Each
        command also takes its settings from a TOML file, with --config.
        """

    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").commands)
    return app


def _hide_switch_types(command: Any) -> None:
    """typer shows `<bool>` beside a switch, as if it took a value."""
    for parameter in command.params:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _hide_switch_types(subcommand)


def _run() -> int | None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 in any locale. A terminal that lacks it shows what it can.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    command = get_command(build_app())
    _hide_switch_types(command)
    add_config_flag(command)
    status: int | None = command(sys.argv[1:] or ["--help"], prog_name="muse-stream", standalone_mode=False)
    return status


def main() -> None:
    cold_start.listeners.append(other_cores.start)
    try:
        sys.exit(_run())
    except typer.TyperException as error:
        # A group that was given no command has printed its help, and has no more to say.
        if message := error.format_message():
            warn(message)
        sys.exit(error.exit_code)
    except (UserError, OSError) as error:
        warn(error)
        sys.exit(1)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
