"""What this checkout makes of a release's files. The release itself stored its answers in expected.json."""

import json
import shutil
from contextlib import contextmanager

from stream_app import load_model, summarize
from tests.compatibility.names import listing_routes, metric_names, route_names
from tests.fixtures.brokers import EmbeddedBroker, KafkaSettings, consume, produce, wait_for
from tests.fixtures.console import ConsoleProcess
from tests.fixtures.workers import WorkerProcess, kafka_flags, run_command

ASSESSORS = ("Ada", "Bo")


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def output(kafka, *arguments):
    done = run_command(kafka, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def new_broker():
    with EmbeddedBroker() as broker:
        yield KafkaSettings(broker=broker.address)


@contextmanager
def running_worker(kafka, scratch):
    routes = listing_routes(scratch / "worker-routes")
    worker = WorkerProcess(kafka, log_file=scratch / "worker.log", env=routes)
    try:
        worker.wait_ready()
        yield worker
    finally:
        worker.kill()


def running_console(kafka, scratch, *flags):
    flags = [*kafka_flags(kafka), "--extract-words", "1-1000", *flags]
    return ConsoleProcess(scratch, "console", *flags, env=listing_routes(scratch / "console-routes"))


def stored_record(record):
    """Latin-1 keeps every byte as one character."""
    return {
        "key": record.key and record.key.decode("latin-1"),
        "value": record.value.decode("latin-1"),
        "headers": [[name, value.decode("latin-1")] for name, value in record.headers],
    }


def _restore_topic(kafka, topic, file):
    records = [
        {
            "key": record["key"] and record["key"].encode("latin-1"),
            "value": record["value"].encode("latin-1"),
            "headers": [(name, value.encode("latin-1")) for name, value in record["headers"]],
        }
        for record in json_lines(file.read_bytes())
    ]
    produce(kafka, topic, records, partition=0)


def read_model(release, name, parser):
    """A model's id and the sentences that it chooses. A name that ends in .json is one of the files."""
    model = load_model(release / "models" / name if name.endswith(".json") else name, parser)
    found = {}
    for document in json_lines((release / "documents.jsonl").read_bytes()):
        message = summarize(document, model, max_sentences=3)
        found["id"] = message["model"]
        found[document["id"]] = " ".join(str(sentence["index"]) for sentence in message["sentences"])
    return found


def read_control_log(release, scratch):
    """Also gives the names of the worker's routes and metrics, since a worker is running."""
    documents = (release / "documents.jsonl").read_bytes().splitlines()
    with new_broker() as kafka:
        _restore_topic(kafka, "muse.control", release / "control.jsonl")
        produce(kafka, "muse.documents", [*documents, b"{"])
        with running_worker(kafka, scratch) as worker:
            summaries = [json.loads(each.value) for each in consume(kafka, "muse.summaries", len(documents))]
            assert worker.http("/v1/summarize", documents[0])[0] == 200
            wait_for(lambda: worker.metric("muse_stream_documents_total") > len(documents))
            wait_for(lambda: any(sample.name == "muse_stream_lag" for sample in worker.samples()))
            names = metric_names(worker) | route_names("worker", scratch / "worker-routes")
        history = json_lines(output(kafka, "model", "history"))
        found = {
            "models": json_lines(output(kafka, "model", "list")),
            "history": [{key: entry[key] for key in ("offset", "note", "refused")} for entry in history],
            "watchlist": output(kafka, "watchlist", "show").splitlines(),
        }
    for summary in sorted(summaries, key=lambda each: each["id"]):
        found[summary["id"]] = {key: summary[key] for key in ("model", "watchlist")}
    return found, names


def read_dead_letters(release):
    with new_broker() as kafka:
        _restore_topic(kafka, "muse.dead-letters", release / "dead-letters.jsonl")
        listed = json_lines(output(kafka, "dead-letters", "list"))
        output(kafka, "dead-letters", "replay")
        replayed = [stored_record(record) for record in consume(kafka, "muse.documents")]
    for row in listed:
        del row["timestamp"]
    return {"listed": listed, "replayed": replayed}


def read_marks(release, scratch):
    """Also gives the names of the console's routes."""
    shutil.copy(release / "marks.db", scratch / "marks.sqlite")
    with new_broker() as kafka, running_console(kafka, scratch) as console:
        export = console.http("api/marking/export?everyone=true", headers=console.authorized)[1]
        found = {"export": json_lines(export), "assessors": console.get("marking/assessors")}
        for name in ASSESSORS:
            found[name] = queue = console.get("marking/queue", assessor=name)
            for each in queue["open"]["documents"]:
                each["sheet"] = console.get("marking/sheet", key=each["key"], assessor=name)
    return found, route_names("console", scratch / "console-routes")
