"""`muse-stream model ...`: what the workers run."""

from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from stream_app.cli.options.control import Rollout, ask, with_rollout
from stream_app.cli.options.files import AsJson
from stream_app.cli.options.kafka import with_kafka
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Publish models, roll them out, and see who runs what.")
commands.add_typer(group, name="model")

_NAMES = "A published model's id or name, or a built-in name."
ModelOrOff = Annotated[str | None, typer.Argument(metavar="[ID]", help=_NAMES, show_default=False)]
Off = Annotated[bool, typer.Option("--off", help="Remove it.")]


@group.command()
@with_rollout
def publish(
    rollout: Rollout,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A model file, or a built-in name.")],
    activate: Annotated[bool, typer.Option("--activate", help="Also make it the default.")] = False,
) -> None:
    """Put a model on the control topic, and print its id."""
    from stream_app.models.model_file import read_model_file

    model = read_model_file(file)
    rollout.make(lambda admin: admin.publish(model, activate, rollout.note))


@group.command()
@with_rollout
def activate(rollout: Rollout, model: Annotated[str, typer.Argument(metavar="ID", help=_NAMES)]) -> None:
    """Make a model the default."""
    rollout.make(lambda admin: admin.activate(model, rollout.note))


@group.command()
@with_rollout
def rollback(rollout: Rollout) -> None:
    """Undo the last activation. Repeat it to go further back."""
    rollout.make(lambda admin: admin.rollback(rollout.note))


@group.command()
@with_rollout
def route(
    rollout: Rollout,
    match: Annotated[
        str, typer.Argument(metavar="FIELD=VALUE", help="source=wire, lang=he, language=he or script=Hebr.")
    ],
    model: ModelOrOff = None,
    off: Off = False,
) -> None:
    """Give a model the documents of one source, language or script."""
    from stream_app.messages.control import RouteField

    by, _, value = match.partition("=")
    if by not in get_args(RouteField) or not value:
        raise UserError(f"a route is source=NAME, lang=TAG, language=TAG or script=CODE, not {match!r}")
    _check_one_of(model, off)
    rollout.make(lambda admin: admin.route(cast(RouteField, by), value, model, rollout.note))


@group.command()
@with_rollout
def canary(
    rollout: Rollout,
    model: ModelOrOff = None,
    share: Annotated[float, typer.Option(metavar="0..1", help="Its share of the documents.")] = 0.05,
    off: Off = False,
) -> None:
    """Give a model a share of the documents that no route takes."""
    _check_one_of(model, off)
    rollout.make(lambda admin: admin.canary(model, share, rollout.note))


@group.command()
@with_rollout
def shadow(rollout: Rollout, model: ModelOrOff = None, off: Off = False) -> None:
    """Run a model beside the others, to see how far it agrees. The output stays as it is."""
    _check_one_of(model, off)
    rollout.make(lambda admin: admin.shadow(model, rollout.note))


@group.command()
@with_kafka
def fetch(
    kafka: KafkaSettings,
    model: Annotated[str, typer.Argument(metavar="ID", help=_NAMES)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.", readable=False)],
) -> None:
    """Save a published model as a file, for example to start training from it."""
    out.write_bytes(ask(kafka, lambda admin: admin.model_file(model)).canonical + b"\n")


@group.command("list")
@with_kafka
def list_models(kafka: KafkaSettings, as_json: AsJson = False) -> None:
    """Show the published models, and what each is used for."""
    from stream_app.cli.output.control_tables import show_models

    show_models(ask(kafka, lambda admin: admin.state()), as_json)


@group.command()
@with_kafka
def history(kafka: KafkaSettings, as_json: AsJson = False) -> None:
    """Show every control message, the refused ones too."""
    from stream_app.cli.output.control_tables import show_history

    show_history(ask(kafka, lambda admin: admin.history()), as_json)


@group.command()
@with_kafka
def status(kafka: KafkaSettings, as_json: AsJson = False) -> None:
    """Show what each live worker runs, and what it refused and why."""
    from stream_app.cli.output.control_tables import show_workers
    from stream_app.cli.output.terminal import warn

    workers = ask(kafka, lambda admin: admin.workers())
    if not workers:
        warn("no worker is live")
    show_workers(workers, as_json)


def _check_one_of(model: str | None, off: bool) -> None:
    if (model is not None) == off:
        raise UserError("give either a model or --off")
