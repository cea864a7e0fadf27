"""The `muse-stream` command."""

import importlib
import pkgutil
import sys

import typer

from stream_app.cli import commands
from stream_app.errors import UserError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def muse_stream() -> None:
        """Summarize documents in any language, from files or from Kafka."""

    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").commands)
    return app


def main() -> None:
    try:
        build_app()(prog_name="muse-stream")
    except (UserError, OSError) as error:
        sys.exit(f"muse-stream: {error}")
