import json

import psutil
import pytest

from tests.fixtures.backlog import COUNT, SUMMARIZED, audit, fill, numbered
from tests.fixtures.brokers import wait_for
from tests.fixtures.workers import run_command

pytestmark = pytest.mark.slow


def ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_a_killed_child_is_replaced_and_the_metrics_stay_one(apache_kafka, start_worker):
    worker = start_worker(apache_kafka, "--processes", 2, "--session-timeout", 5)
    fill(apache_kafka)
    assert audit(apache_kafka) == 0
    assert worker.metric(SUMMARIZED) == worker.metric("muse_stream_latency_seconds_count") == COUNT
    assert worker.metric("muse_stream_model_info") == 1
    assert json.loads(worker.http("/v1/summarize", numbered(7))[1])["id"] == 7
    assert worker.metric("muse_stream_http_requests_total", status="200") == 1

    victim, _ = psutil.Process(worker.process.pid).children()
    victim.kill()
    wait_for(lambda: worker.http("/readyz")[0] == 503)
    fill(apache_kafka, range(COUNT, COUNT + 600))
    worker.wait_ready()
    assert audit(apache_kafka, range(COUNT + 600)) == 0
    assert worker.metric(SUMMARIZED) == COUNT + 600
    series = [(sample.name, *sorted(sample.labels.items())) for sample in worker.samples()]
    assert len(series) == len(set(series))

    children = psutil.Process(worker.process.pid).children()
    assert worker.stop() == 0
    assert len(children) == 2 and all(map(ended, children))


def test_children_do_not_outlive_a_killed_supervisor(apache_kafka, start_worker):
    worker = start_worker(apache_kafka, "--processes", 2)
    children = psutil.Process(worker.process.pid).children()
    worker.kill()
    assert len(children) == 2 and wait_for(lambda: all(map(ended, children)))


def test_a_child_s_fatal_error_ends_the_supervisor(apache_kafka):
    result = run_command(apache_kafka, "worker", "--processes", 2, "--http-port", 0, "--model", "absent.json")
    assert result.returncode == 1
    assert (
        result.stderr.splitlines()[-1].startswith("muse-stream: ") and result.stderr.count("absent.json") == 1
    )
