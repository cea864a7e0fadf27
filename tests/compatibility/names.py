"""The names that users' programs depend on, one a line, as this checkout has them."""

import inspect
import json
import os
import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

import stream_app
from stream_app.cli.app import build_app
from tests.fixtures.requirements import ROOT


def static_names():
    """Those that can be read without starting a server."""
    return {*_command_line(get_command(build_app()), "muse-stream"), *_variables(), *_python(), *_messages()}


def _command_line(command, path):
    yield f"command {path}"
    for parameter in command.params:
        if parameter.param_type_name == "option":
            value = "" if parameter.is_flag else " VALUE"
            yield from (f"flag {path} {flag}{value}" for flag in parameter.opts + parameter.secondary_opts)
        if parameter.envvar:
            yield f"variable {path} {parameter.envvar}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _command_line(subcommand, f"{path} {name}")


def _variables():
    """Secrets and the cache folder have a variable and no flag."""
    for file in Path(stream_app.__file__).parent.rglob("*.py"):
        for name in re.findall(r'"(MUSE_STREAM_\w+)"', file.read_text(encoding="utf-8")):
            yield f"variable {name}"


def _python():
    for name in stream_app.__all__:
        yield f"python {name}"
        if inspect.isfunction(value := getattr(stream_app, name)):
            for place, parameter in enumerate(inspect.signature(value).parameters.values()):
                if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                    yield f"python {name} {parameter.name}="
                if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                    yield f"python {name} {parameter.name} as argument {place + 1}"


def _messages():
    """tests/schemas checks that the schemas say what the code does."""
    for file in (ROOT / "schemas").glob("*.schema.json"):
        schema = json.loads(file.read_bytes())
        yield from _fields(schema, f"field {file.name.partition('.')[0]} ", schema.get("$defs", {}))


def _fields(schema, path, definitions):
    """Fields and their fixed values, by path, so that the classes behind them are free to be renamed."""
    if not isinstance(schema, dict):
        return
    if name := schema.get("$ref", "").rpartition("/")[2]:
        others = {key: value for key, value in definitions.items() if key != name}
        yield from _fields(definitions.get(name), path, others)
    for value in [schema["const"]] if "const" in schema else schema.get("enum", []):
        yield f"{path} = {value}"
    for name, field in schema.get("properties", {}).items():
        yield f"{path}/{name}"
        yield from _fields(field, f"{path}/{name}", definitions)
    choices = [each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, [])]
    maps = [schema.get("additionalProperties"), *schema.get("patternProperties", {}).values()]
    for inner in [*choices, *maps, schema.get("items")]:
        yield from _fields(inner, path, definitions)


def listing_routes(file):
    """The variables that make a server write its routes to a file."""
    paths = [str(Path(__file__).with_name("spy")), str(ROOT)]
    return {"ROUTES_FILE": str(file), "PYTHONPATH": os.pathsep.join(paths)}


def route_names(server, file):
    return {f"route {server} {line}" for line in file.read_text().splitlines()}


def metric_names(worker):
    names = set()
    for family in text_string_to_metric_families(worker.http("/metrics")[1].decode()):
        # The others come from the client library, and depend on the operating system.
        if family.name.startswith("muse_stream_"):
            names.add(f"metric {family.name} {family.type}")
            names |= {f"metric {each.name} label {label}" for each in family.samples for label in each.labels}
    return names
