import gzip
import json
import shutil
import subprocess

import pytest

from tests.fixtures.brokers import committed_offsets, end_offsets, wait_for
from tests.fixtures.requirements import require
from tests.fixtures.workers import run_command


@pytest.mark.slow
def test_every_test_document_gives_what_summarize_gives(shared, apache_kafka, start_worker):
    require(shutil.which("kcat"), "kcat is missing")
    kafka, files = apache_kafka, sorted((shared / "data/summaries/test").glob("*.jsonl.gz"))
    lines = b"".join(gzip.decompress(file.read_bytes()) for file in files)
    kcat = ["kcat", "-q", "-b", kafka.broker, "-t"]
    start_worker(kafka)

    subprocess.run([*kcat, kafka.documents_topics[0], "-P"], input=lines, check=True)
    wait_for(lambda: committed_offsets(kafka) == end_offsets(kafka, kafka.documents_topics[0]), seconds=600)
    streamed = subprocess.run([*kcat, kafka.summaries_topic, "-C", "-e"], capture_output=True, check=True)

    offline = run_command(None, "summarize", *files)
    assert offline.returncode == 0
    assert sorted(streamed.stdout.splitlines()) == sorted(offline.stdout.encode().splitlines())
    ids = sorted(str(json.loads(line)["id"]) for line in streamed.stdout.splitlines())
    assert ids and ids == sorted(str(json.loads(line)["id"]) for line in lines.splitlines())
