"""What an earlier release stored still opens whole, and none of its names is gone. Additions are fine."""

import json
from pathlib import Path

import pytest

from tests.compatibility import reading
from tests.compatibility.names import static_names

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("releases/*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def expected(release):
    return json.loads((release / "expected.json").read_bytes())


# Built-in names whose wrong results a later release corrected. `lead` skipped sentences that did not fit.
CORRECTED = {("26ad15b", "lead")}


def differences(old, new, path=""):
    """Where `new` lacks or changes something in `old`. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [line for key in old for line in differences(old[key], new.get(key, "gone"), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return differences(dict(enumerate(old)), dict(enumerate(new)), path)
    return [] if old == new else [f"{path} was {old!r} and is {new!r}"]


def lost_names(release, present, *kinds):
    names = [name for name in (release / "names.txt").read_text().splitlines() if name.startswith(kinds)]
    assert names
    return [name for name in names if name not in present]


@each_release
def test_commands_flags_variables_fields_and_exports_remain(release):
    assert lost_names(release, static_names(), "command", "flag", "variable", "field", "python") == []


@pytest.mark.parametrize(
    ("release", "name"),
    [
        (release, name)
        for release in RELEASES
        for name in expected(release)["models"]
        if (release.name, name) not in CORRECTED
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_model_keeps_its_id_and_its_sentences(release, name, request):
    parser = request.getfixturevalue("parser_place") if "parser" in name else None
    assert differences(expected(release)["models"][name], reading.read_model(release, name, parser)) == []


@each_release
def test_a_worker_follows_the_control_log_and_keeps_its_routes_and_metrics(release, tmp_path):
    found, names = reading.read_control_log(release, tmp_path)
    assert differences(expected(release)["control"], found) == []
    assert lost_names(release, names, "route worker", "metric") == []


@each_release
def test_the_control_log_holds_every_type_of_message(release):
    records = reading.json_lines((release / "control.jsonl").read_bytes())
    stored = {f"field control /type = {json.loads(record['value'])['type']}" for record in records}
    assert lost_names(release, stored, "field control /type =") == []


@each_release
def test_dead_letters_are_listed_and_replayed(release):
    assert differences(expected(release)["dead_letters"], reading.read_dead_letters(release)) == []


@each_release
def test_the_console_opens_the_marks_and_keeps_its_routes(release, tmp_path):
    found, names = reading.read_marks(release, tmp_path)
    assert differences(expected(release)["marks"], found) == []
    assert lost_names(release, names, "route console") == []
