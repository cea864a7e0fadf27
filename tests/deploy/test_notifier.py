import json

import pytest
import yaml

from tests.deploy.test_poller import settings_of
from tests.fixtures.deploy import DEPLOY, run_tool

WEBHOOK = "http://127.0.0.1:9/hook"


def test_compose_passes_the_webhook_and_turns_alerts_on(monkeypatch):
    monkeypatch.setenv("MUSE_STREAM_WEBHOOK", WEBHOOK)
    monkeypatch.setenv("MUSE_STREAM_ALERTS", "true")
    flags = ("-f", DEPLOY / "compose.yaml", "--profile", "notifier", "config", "--format", "json")
    services = json.loads(run_tool("docker-compose", *flags))["services"]
    assert services["worker"]["environment"]["MUSE_STREAM_ALERTS"] == "true"
    assert services["notifier"]["environment"]["MUSE_STREAM_WEBHOOK"] == WEBHOOK
    assert settings_of(services["notifier"]["command"])["webhook"] == WEBHOOK


@pytest.mark.slow
def test_the_kubernetes_manifests_build_and_fit_the_api(tmp_path):
    built = tmp_path / "built.yaml"
    built.write_text(run_tool("kustomize", "build", DEPLOY / "kubernetes/notifier"))
    assert run_tool("kubernetes-validate", "--strict", built).count("passed") == 2
    assert {resource["kind"] for resource in yaml.safe_load_all(built.read_text())} == {
        "ConfigMap",
        "Deployment",
    }
