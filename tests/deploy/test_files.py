import json
import re
from pathlib import Path

import pytest
import typer
import yaml

from stream_app.cli.app import build_app
from tests.fixtures.brokers import ApacheKafka, free_port, new_topics
from tests.fixtures.deploy import DEPLOY, alert_rules, run_tool
from tests.fixtures.requirements import ROOT

ALERT_TESTS = Path(__file__).with_name("alerts_test.yml")


def test_prometheus_accepts_its_configuration_and_the_alerts_fire_when_they_should():
    assert "rules found" in run_tool("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    assert "SUCCESS" in run_tool("promtool", "test", "rules", ALERT_TESTS)


def test_each_alert_has_a_test_in_which_it_fires_and_advice_in_the_docs():
    alerts = {rule["alert"] for rule in alert_rules()}
    cases = (
        case for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"] for case in test["alert_rule_test"]
    )
    assert {case["alertname"] for case in cases if "exp_alerts" in case} == alerts
    advice = (ROOT / "docs/operations.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(MuseStream\w+)`", advice, re.MULTILINE)) == alerts


def test_each_setting_in_the_files_is_one_that_a_deployed_command_reads():
    commands = typer.main.get_command(build_app()).commands
    known = {option.envvar for name in ("worker", "poll", "notify") for option in commands[name].params}
    known |= {"MUSE_STREAM_CACHE_DIR", "MUSE_STREAM_SIGNING_SECRET"}
    files = [DEPLOY / "Dockerfile", *DEPLOY.rglob("*.yaml")]
    used = {name for file in files for name in re.findall(r"MUSE_STREAM_[A-Z_]+", file.read_text())}
    assert "MUSE_STREAM_BROKER" in used and used <= known


def compose_services():
    return json.loads(
        run_tool("docker-compose", "-f", DEPLOY / "compose.yaml", "config", "--format", "json")
    )["services"]


def test_compose_is_valid_mounts_files_that_exist_and_publishes_on_loopback_only():
    services = compose_services()
    mounts = [each for service in services.values() for each in service.get("volumes", [])]
    build = services["worker"]["build"]
    assert Path(build["context"], build["dockerfile"]).is_file()
    assert all(Path(mount["source"]).is_dir() for mount in mounts if mount["type"] == "bind")
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}


@pytest.mark.slow
def test_a_broker_with_the_settings_of_compose_serves_a_worker(tmp_path, start_worker):
    """The image turns each KAFKA_A_B into the setting a.b. Here only addresses and the folder differ."""
    ports = {"9092": free_port(), "19092": free_port(), "9093": free_port()}
    settings = [
        name.removeprefix("KAFKA_").lower().replace("_", ".")
        + "="
        + re.sub(r"[\w.]*:(\d+)", lambda address: f"127.0.0.1:{ports[address[1]]}", value)
        for name, value in compose_services()["kafka"]["environment"].items()
        if name != "KAFKA_LOG_DIRS"
    ]
    with ApacheKafka(tmp_path, *settings, port=ports["9092"]):
        kafka = new_topics(f"127.0.0.1:{ports['19092']}", create=False)
        assert start_worker(kafka).stop() == 0


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["base", "autoscaled", "stories"])
def test_the_kubernetes_manifests_build_and_fit_the_api(variant, tmp_path):
    built = tmp_path / "built.yaml"
    built.write_text(run_tool("kustomize", "build", DEPLOY / "kubernetes" / variant))
    assert run_tool("kubernetes-validate", "--strict", built).count("passed") == 4
    kinds = {resource["kind"]: resource for resource in yaml.safe_load_all(built.read_text())}
    deployment = kinds["Deployment"]
    assert kinds["Service"]["spec"]["selector"] == deployment["spec"]["template"]["metadata"]["labels"]
    assert ("replicas" in deployment["spec"]) == (variant != "autoscaled")
    if variant == "autoscaled":
        scaling = kinds["ScaledObject"]["spec"]
        assert scaling["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
        variables = {value for key, value in scaling["triggers"][0]["metadata"].items() if "FromEnv" in key}
        assert variables == set(kinds["ConfigMap"]["data"])
