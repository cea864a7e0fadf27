"""A real Prometheus scrapes a real worker."""

import asyncio
import http.client
import json
import re
import subprocess
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlencode

import pytest
import yaml

from tests.fixtures.brokers import free_port, produce, wait_for
from tests.fixtures.control import as_value, write_control
from tests.fixtures.deploy import DEPLOY, alert_rules, tool
from tests.fixtures.workers import run_command

STORY = as_value({"text": "The ferry left at dawn. Fog closed the strait."})
VARIABLES = {"$job": "muse-stream", "$__rate_interval": "5m", "$__range": "5m"}


def dashboard_queries():
    panels = json.loads((DEPLOY / "grafana/dashboards/muse-stream.json").read_text())["panels"]
    for target in (target for panel in panels for target in panel["targets"]):
        labels = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        yield re.sub(r"\$\w+", lambda variable: VARIABLES[variable[0]], target["expr"]), labels


def alert_selectors():
    """An alert that is quiet returns nothing, so each series that it looks at is asked for."""
    for rule in alert_rules():
        for selector in re.findall(r"\b(?:up\b|muse_\w+)(?:{[^}]*})?", rule["expr"]):
            yield selector, {"job"}


@contextmanager
def prometheus(folder, worker):
    """The shipped configuration, but for the target and the pace. Yields a function that asks a query."""
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    (job,) = config["scrape_configs"] = config["scrape_configs"][:1]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{worker.port}"]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    port = free_port()

    def query(expression):
        with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as server:
            server.request("GET", f"/api/v1/query?{urlencode({'query': expression})}")
            if (response := server.getresponse()).status != 503:
                assert response.status == 200, response.read()
                return json.load(response)["data"]["result"]
        return []

    flags = [
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    with subprocess.Popen([tool("prometheus"), *flags], cwd=folder) as process:
        try:
            yield query
        finally:
            process.kill()


@pytest.mark.slow
def test_each_dashboard_and_alert_query_finds_its_metric(embedded_kafka, start_worker, tmp_path):
    kafka = embedded_kafka
    asyncio.run(write_control(kafka, {"type": "entries", "lists": ["sea"], "entries": [{"name": "ferry"}]}))
    worker = start_worker(kafka, "--stories")
    assert run_command(kafka, "model", "shadow", "lead", "--wait").returncode == 0
    unanswered = [*dashboard_queries(), *alert_selectors()]
    assert len(unanswered) > 30

    def answered(expression, labels):
        return any(
            each["value"][1] != "NaN" and labels <= each["metric"].keys() for each in query(expression)
        )

    def all_answered():
        produce(kafka, kafka.documents_topics[0], [STORY, b"not JSON"])
        worker.http("/v1/summarize", STORY)
        unanswered[:] = [each for each in unanswered if not answered(*each)]
        return not unanswered

    with prometheus(tmp_path, worker) as query:
        with suppress(TimeoutError):
            wait_for(all_answered, pause=1)
        assert unanswered == []
        produce(kafka, kafka.control_topic, [b"junk"])
        wait_for(lambda: query('ALERTS{alertname="MuseStreamControlRefused", alertstate="firing"}'), pause=1)
