"""The shell commands that lead from exported marks to a model in use, with this console's settings."""

import shlex
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from stream_app.console.settings import ConsoleSettings
from stream_app.kafka.settings import KafkaSettings
from stream_app.models.model_file import ModelFile

_TRAINING_METHODS = {"score": "muse", "coverage": "coverage", "uam": "uam"}


class Step(NamedTuple):
    text: str
    commands: list[str]


def training_steps(settings: ConsoleSettings, running: str, file: ModelFile | None) -> list[Step]:
    """`file` is that of the running model, or None if the workers loaded it from a file of their own."""
    kafka = shlex.join(_kafka_flags(settings.kafka))
    steps = [*_secrets(settings.kafka)]
    if file is None:
        text = f"The workers run {running} from a file. Publish that file, and the next steps appear here."
        return [*steps, Step(text, [f"muse-stream model publish FILE {kafka}"])]
    training = ["--method", _TRAINING_METHODS[file.selection.method], "--start", "running.json"]
    training += ["--parser", settings.parser] if settings.parser else []
    return [
        *steps,
        Step(
            f"Train from {running}, the running model. Go on if the verdict at the end is “better”.",
            [
                f"muse-stream model fetch {shlex.quote(running)} --out running.json {kafka}",
                f"muse-stream train marks.jsonl {shlex.join(training)} --out marked.json",
            ],
        ),
        Step(
            "Run the new model as a shadow, which changes no summary. Models shows where it disagrees.",
            [
                # The id is kept, because the name alone is ambiguous from the second training on.
                f"MODEL=$(muse-stream model publish marked.json {kafka})",
                f'muse-stream model shadow "$MODEL" --wait {kafka}',
            ],
        ),
        Step(
            "If you prefer its summaries, activate it.",
            [f'muse-stream model activate "$MODEL" --wait {kafka}'],
        ),
    ]


def _kafka_flags(kafka: KafkaSettings) -> Iterator[str]:
    yield from ("--broker", kafka.broker)
    if kafka.prefix != KafkaSettings.prefix:
        yield from ("--prefix", kafka.prefix)
    for role, topic in (("control", kafka.control_topic), ("status", kafka.status_topic)):
        if topic != f"{kafka.prefix}.{role}":
            yield from (f"--{role}-topic", topic)
    for name, value in _login(kafka, secret=False):
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            yield flag
        elif name == "oauth_extensions":
            yield from ("--oauth-extension", ",".join(map("=".join, value)))
        else:
            yield from (flag, str(value.absolute() if isinstance(value, Path) else value))


def _secrets(kafka: KafkaSettings) -> Iterator[Step]:
    if variables := " and ".join(f"MUSE_STREAM_{name.upper()}" for name, _ in _login(kafka, secret=True)):
        yield Step(f"Set {variables} in your shell. The commands use the console's login.", [])


def _login(kafka: KafkaSettings, secret: bool) -> Iterator[tuple[str, Any]]:
    """The security settings that are set, named as their flags are. A secret is kept out of the repr."""
    for prefix, settings in (("", kafka.security), ("oauth_", kafka.security.oauth)):
        for field in fields(settings):
            if field.repr != secret and field.name != "oauth" and (value := getattr(settings, field.name)):
                yield prefix + field.name, value
