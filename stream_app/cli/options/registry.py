"""The flags of the commands that read records through a Schema Registry."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from stream_app.cli.options.documents import flag
from stream_app.cli.options.groups import option_group
from stream_app.cli.options.kafka import read_secret, with_kafka
from stream_app.errors import UserError
from stream_app.extras import import_extra
from stream_app.kafka.registry.settings import RegistrySettings
from stream_app.kafka.settings import KafkaSettings

REGISTRY = "Schema Registry"
_VARIABLE = "MUSE_STREAM_SCHEMA_REGISTRY"


def _file(name: str, text: str) -> Any:
    return flag(f"schema-registry-{name}-file", text, REGISTRY, metavar="FILE")


def add_registry(
    kafka: KafkaSettings,
    registry_url: Annotated[
        str | None, flag("schema-registry", "Read Avro, Protobuf and JSON Schema.", REGISTRY, metavar="URL")
    ] = None,
    registry_ca: Annotated[Path | None, _file("ca", "PEM certificates to trust.")] = None,
    registry_cert: Annotated[Path | None, _file("cert", "A PEM certificate, for mutual TLS.")] = None,
    registry_key: Annotated[Path | None, _file("key", "Its key, if that is in another file.")] = None,
    registry_key_password: Annotated[Path | None, _file("key-password", "The key's password.")] = None,
    registry_username: Annotated[
        str | None, flag("schema-registry-username", "Who logs in, or an API key.", REGISTRY, metavar="NAME")
    ] = None,
    registry_password: Annotated[Path | None, _file("password", "Its password or secret.")] = None,
    registry_token: Annotated[Path | None, _file("token", "A bearer token, in place of a login.")] = None,
) -> KafkaSettings:
    if not registry_url:
        if registry_ca or registry_cert or registry_username or registry_token:
            raise UserError("the registry's login and certificates need --schema-registry")
        return kafka
    settings = RegistrySettings(
        registry_url,
        registry_ca,
        registry_cert,
        registry_key,
        read_secret(registry_key_password, f"{_VARIABLE}_KEY_PASSWORD"),
        registry_username,
        read_secret(registry_password, f"{_VARIABLE}_PASSWORD"),
        registry_token,
    )
    client = import_extra("stream_app.kafka.registry.client", "--schema-registry", "registry")
    return replace(kafka, registry=client.SchemaRegistry(settings))


with_kafka_and_registry = option_group("kafka", with_kafka(add_registry))
