import json
import re

import pytest
from jsonschema import Draft202012Validator

from schemas.generator.files import FOLDER, TYPES, expected_files
from schemas.generator.headers import ERROR_CODES
from stream_app.cli.demo.stories import load_stories
from stream_app.models.model_file import BUILT_IN, read_model_file
from stream_app.stories.settings import StorySettings
from stream_app.worker.settings import WorkerSettings
from tests.fixtures.brokers import consume, produce
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import run_command


def load(path):
    return json.loads(path.read_bytes())


def validator(name):
    return Draft202012Validator(load(FOLDER / f"{name}.schema.json"))


def test_the_files_are_what_the_code_generates():
    on_disk = {
        path: path.read_text(encoding="utf-8") for path in (*FOLDER.rglob("*.json"), *FOLDER.glob("*.avsc"))
    }
    stale = {path.name for path, _ in on_disk.items() ^ expected_files().items()}
    assert not stale, "run: python -m schemas.generator"


@pytest.mark.parametrize("name", TYPES)
def test_each_schema_is_valid_and_has_examples_that_fit_it_and_the_code(name):
    Draft202012Validator.check_schema(validator(name).schema)
    examples = [load(path) for path in (FOLDER / "examples" / name).glob("*.json")]
    assert examples
    for example in examples:
        validator(name).validate(example)
        TYPES[name].validate_python(example)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("document", {"id": "no text"}),
        ("document", {"text": "A", "options": {"max_word": 5}}),
        ("document", {"text": "A", "options": {"ratio": 2}}),
        ("control", {"terms": ["no type"]}),
        ("model", {"format": 2, "name": "a", "weights": {"POS_F": 1}}),
    ],
)
def test_a_schema_refuses_what_the_code_refuses(name, wrong):
    assert not validator(name).is_valid(wrong)


def test_the_document_schema_allows_null_for_every_optional_field():
    optional = set(validator("document").schema["properties"]) - {"text"}
    validator("document").validate({"text": "A", **dict.fromkeys(optional)})


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_models_fit_the_schema(name):
    validator("model").validate(json.loads(read_model_file(name).canonical))


def test_real_summaries_fit_the_schema_and_hold_nothing_that_it_leaves_out():
    lines = "\n".join(map(json.dumps, load_stories()))
    done = run_command(None, "summarize", "--explain", "--include-text", "--query", "ferry", stdin=lines)
    summaries = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(summaries) == len(load_stories())
    for summary in summaries:
        validator("summary").validate(summary)
        assert TYPES["summary"].validate_python(summary) == summary


def test_what_a_worker_writes_fits_the_schemas(embedded_kafka, start_worker):
    kafka = embedded_kafka
    start_worker(kafka)
    produce(kafka, kafka.documents_topics[0], [json.dumps(load_stories()[0]).encode(), b"{"])
    topics = (kafka.summaries_topic, kafka.dead_letters_topic, kafka.status_topic)
    summary, dead_letter, status = (consume(kafka, topic, at_least=1)[0] for topic in topics)
    validator("summary").validate(json.loads(summary.value))
    validator("status").validate(json.loads(status.value))
    for name, record in (("summary-headers", summary), ("dead-letter", dead_letter)):
        validator(name).validate({header: value.decode() for header, value in record.headers})


def test_every_error_code_in_the_source_is_in_the_schema_and_the_docs():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "stream_app").rglob("*.py"))
    raised = set(re.findall(r'(?:DocumentError\(|dead_letter\([\w.]+,)\s*"(\w+)"', source))
    assert "invalid_json" in raised
    assert raised <= set(ERROR_CODES)
    manual = (ROOT / "docs/messages.md").read_text(encoding="utf-8")
    assert [code for code in ERROR_CODES if f"| `{code}` |" not in manual] == []


def test_asyncapi_names_every_topic_and_only_files_that_exist():
    path = FOLDER / "asyncapi.json"
    topics = set(WorkerSettings(alerts=True, stories=StorySettings()).topics)
    assert {channel["address"] for channel in load(path)["channels"].values()} == topics
    referred = set(re.findall(r'"\$ref": "\./(.+)"', path.read_text(encoding="utf-8")))
    assert referred == {f"{name}.schema.json" for name in TYPES} - {
        "model.schema.json",
        "digest.schema.json",
    }
