"""The flags of every command that talks to Kafka."""

import os
from pathlib import Path
from typing import Annotated, Any

from stream_app.cli.options.documents import flag
from stream_app.cli.options.groups import option_group
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings, OAuth, Security

KAFKA = "Kafka"
SECURITY = "Kafka security"
OAUTH = "Kafka login with OAUTHBEARER"


def _topic(role: str, more: str = "") -> Any:
    return flag(f"{role}-topic", f"In place of P.{role}. {more}", KAFKA, metavar="NAME", show_default=False)


def _file(name: str, text: str) -> Any:
    return flag(f"{name}-file", text, SECURITY, metavar="FILE")


def _oauth(name: str, text: str, metavar: str) -> Any:
    return flag(f"oauth-{name}", text, OAUTH, metavar=metavar, show_default=False)


def build_oauth(
    oauth_token_file: Annotated[
        Path | None, _oauth("token-file", "A token that another program keeps fresh.", "FILE")
    ] = None,
    oauth_token_url: Annotated[str, _oauth("token-url", "Or where to ask for tokens.", "URL")] = "",
    oauth_client_id: Annotated[str, _oauth("client-id", "Who asks.", "ID")] = "",
    oauth_client_secret_file: Annotated[
        Path | None, _oauth("client-secret-file", "Or set MUSE_STREAM_OAUTH_CLIENT_SECRET.", "FILE")
    ] = None,
    oauth_scope: Annotated[str, _oauth("scope", "The scopes to ask for.", "TEXT")] = "",
    oauth_audience: Annotated[str, _oauth("audience", "The audience to ask for.", "TEXT")] = "",
    oauth_ca_file: Annotated[
        Path | None, _oauth("ca-file", "PEM certificates to trust for that URL.", "FILE")
    ] = None,
    oauth_extension: Annotated[
        list[str] | None, _oauth("extension", "Sent to the broker with the token. Repeatable.", "NAME=VALUE")
    ] = None,
) -> OAuth:
    pairs = (pair.strip().partition("=") for each in oauth_extension or () for pair in each.split(","))
    return OAuth(
        token_file=oauth_token_file,
        token_url=oauth_token_url.strip(),
        client_id=oauth_client_id,
        client_secret=read_secret(oauth_client_secret_file, "MUSE_STREAM_OAUTH_CLIENT_SECRET") or "",
        scope=oauth_scope,
        audience=oauth_audience,
        ca_file=oauth_ca_file,
        extensions=tuple((name, value) for name, _, value in pairs if name or value),
    )


@option_group("oauth", build_oauth)
def build_kafka(
    oauth: OAuth,
    broker: Annotated[
        str, flag("broker", "A broker, or several with commas.", KAFKA, metavar="HOST:PORT")
    ] = "localhost:9092",
    prefix: Annotated[str, flag("prefix", "Names the topics and the group.", KAFKA, metavar="P")] = "muse",
    documents_topic: Annotated[list[str] | None, _topic("documents", "Repeatable.")] = None,
    summaries_topic: Annotated[str, _topic("summaries")] = "",
    dead_letters_topic: Annotated[str, _topic("dead-letters")] = "",
    control_topic: Annotated[str, _topic("control")] = "",
    status_topic: Annotated[str, _topic("status")] = "",
    alerts_topic: Annotated[str, _topic("alerts")] = "",
    stories_topic: Annotated[str, _topic("stories")] = "",
    tls: Annotated[bool, flag("tls", "Use TLS. A CA or certificate file implies it.", SECURITY)] = False,
    tls_ca_file: Annotated[Path | None, _file("tls-ca", "PEM certificates to trust.")] = None,
    tls_cert_file: Annotated[Path | None, _file("tls-cert", "A PEM certificate, for mutual TLS.")] = None,
    tls_key_file: Annotated[Path | None, _file("tls-key", "Its key, if that is in another file.")] = None,
    tls_key_password_file: Annotated[
        Path | None, _file("tls-key-password", "Or set MUSE_STREAM_TLS_KEY_PASSWORD.")
    ] = None,
    sasl_mechanism: Annotated[
        str | None,
        flag(
            "sasl-mechanism", "PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER.", SECURITY, metavar="NAME"
        ),
    ] = None,
    sasl_username: Annotated[
        str | None, flag("sasl-username", "Who logs in.", SECURITY, metavar="NAME")
    ] = None,
    sasl_password_file: Annotated[
        Path | None, _file("sasl-password", "Or set MUSE_STREAM_SASL_PASSWORD.")
    ] = None,
) -> KafkaSettings:
    security = Security(
        tls=tls,
        tls_ca_file=tls_ca_file,
        tls_cert_file=tls_cert_file,
        tls_key_file=tls_key_file,
        tls_key_password=read_secret(tls_key_password_file, "MUSE_STREAM_TLS_KEY_PASSWORD"),
        sasl_mechanism=sasl_mechanism and sasl_mechanism.upper(),
        sasl_username=sasl_username,
        sasl_password=read_secret(sasl_password_file, "MUSE_STREAM_SASL_PASSWORD"),
        oauth=oauth,
    )
    inputs = tuple(",".join(documents_topic or ()).replace(",", " ").split())
    outputs = (summaries_topic, dead_letters_topic, control_topic, status_topic)
    return KafkaSettings(broker, prefix, inputs, *outputs, security, alerts_topic, stories_topic)


def read_secret(file: Path | None, variable: str) -> str | None:
    """A secret is never a flag, because anyone on the machine can read a command line."""
    if file is None:
        return os.environ.get(variable)
    try:
        return file.read_text(encoding="utf-8-sig").rstrip("\n")
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text") from None


with_kafka = option_group("kafka", build_kafka)
