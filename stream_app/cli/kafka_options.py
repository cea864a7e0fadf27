"""The flags of every command that talks to Kafka."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.service.settings import KafkaSettings


def _flag(
    panel: str, name: str, kind: Any, metavar: str | None, text: str, default: Any = None
) -> inspect.Parameter:
    option = typer.Option(
        f"--{name.replace('_', '-')}",
        envvar=f"MUSE_STREAM_{name.upper()}",
        show_envvar=False,
        metavar=metavar,
        help=text,
        rich_help_panel=panel,
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


_kafka = functools.partial(_flag, "Kafka")
_security = functools.partial(_flag, "Kafka security")
_FLAGS = (
    _kafka("broker", str, "HOST:PORT", "A broker, or several with commas.", "localhost:9092"),
    _kafka("prefix", str, "P", "Names the topics and the consumer group.", "muse"),
    _kafka("documents_topic", list[str] | None, "NAME", "In place of P.documents. Repeat it for several."),
    _kafka("summaries_topic", str | None, "NAME", "In place of P.summaries."),
    _kafka("dead_letters_topic", str | None, "NAME", "In place of P.dead-letters."),
    _kafka("control_topic", str | None, "NAME", "In place of P.control."),
    _kafka("status_topic", str | None, "NAME", "In place of P.status."),
    _security("tls", bool, None, "Connect over TLS. A CA or certificate file implies it.", False),
    _security("tls_ca_file", Path | None, "FILE", "Trust these PEM certificates, not the system's."),
    _security("tls_cert_file", Path | None, "FILE", "The client's PEM certificate, for mutual TLS."),
    _security("tls_key_file", Path | None, "FILE", "Its key, if that is in another file."),
    _security("tls_key_password_file", Path | None, "FILE", "Or set MUSE_STREAM_TLS_KEY_PASSWORD."),
    _security("sasl_mechanism", str | None, "NAME", "PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512."),
    _security("sasl_username", str | None, "NAME", "The user to log in as."),
    _security("sasl_password_file", Path | None, "FILE", "Or set MUSE_STREAM_SASL_PASSWORD."),
)


def with_kafka(command: Callable[..., None]) -> Callable[..., None]:
    """Put the Kafka flags in place of a command's `kafka` parameter, which receives them as settings."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        flags = {flag.name: arguments.pop(flag.name) for flag in _FLAGS}
        command(kafka=_settings(flags), **arguments)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "kafka"]
    parameters = [*own, *_FLAGS]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _settings(flags: dict[str, Any]) -> "KafkaSettings":
    from stream_app.service.settings import KafkaSettings, Security

    security = Security(
        tls=flags["tls"],
        tls_ca_file=flags["tls_ca_file"],
        tls_cert_file=flags["tls_cert_file"],
        tls_key_file=flags["tls_key_file"],
        tls_key_password=_secret(flags["tls_key_password_file"], "MUSE_STREAM_TLS_KEY_PASSWORD"),
        sasl_mechanism=flags["sasl_mechanism"] and flags["sasl_mechanism"].upper(),
        sasl_username=flags["sasl_username"],
        sasl_password=_secret(flags["sasl_password_file"], "MUSE_STREAM_SASL_PASSWORD"),
    )
    return KafkaSettings(
        broker=flags["broker"],
        prefix=flags["prefix"],
        documents_topics=tuple(" ".join(flags["documents_topic"] or ()).replace(",", " ").split()),
        summaries_topic=flags["summaries_topic"],
        dead_letters_topic=flags["dead_letters_topic"],
        control_topic=flags["control_topic"],
        status_topic=flags["status_topic"],
        security=security,
    )


def _secret(file: Path | None, variable: str) -> str | None:
    """Never a flag: anyone on the machine can read a command line."""
    if file is None:
        return os.environ.get(variable)
    try:
        return file.read_text(encoding="utf-8-sig").rstrip("\n")
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text") from None
