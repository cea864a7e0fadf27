import json
from pathlib import Path

import pytest
import typer
import yaml

from stream_app.cli.app import build_app
from tests.fixtures.deploy import DEPLOY, run_tool


def settings_of(arguments):
    name, *rest = arguments
    return typer.main.get_command(build_app()).commands[name].make_context(name, rest).params


def test_the_alert_fires():
    assert "SUCCESS" in run_tool(
        "promtool", "test", "rules", Path(__file__).with_name("feed_alerts_test.yml")
    )


def test_compose_mounts_the_feeds_and_the_state_and_prometheus_scrapes_the_port():
    flags = ("-f", DEPLOY / "compose.yaml", "--profile", "poller", "config", "--format", "json")
    poller = json.loads(run_tool("docker-compose", *flags))["services"]["poller"]
    settings, mounts = settings_of(poller["command"]), {each["target"]: each for each in poller["volumes"]}
    feeds = Path(settings["feeds"][0])
    assert Path(mounts[str(feeds.parent)]["source"], feeds.name).is_file()
    assert mounts[str(Path(poller["environment"]["MUSE_STREAM_STATE"]).parent)]["type"] == "volume"
    jobs = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    targets = {(each["names"][0], each["port"]) for job in jobs for each in job["dns_sd_configs"]}
    assert ("poller", settings["metrics_port"]) in targets


@pytest.mark.slow
def test_the_kubernetes_manifests_build_and_fit_the_api(tmp_path):
    built = tmp_path / "built.yaml"
    built.write_text(run_tool("kustomize", "build", DEPLOY / "kubernetes/poller"))
    assert run_tool("kubernetes-validate", "--strict", built).count("passed") == 4
    kinds = {resource["kind"]: resource for resource in yaml.safe_load_all(built.read_text())}
    [container] = kinds["Deployment"]["spec"]["template"]["spec"]["containers"]
    settings = settings_of(container["args"])
    assert Path(settings["feeds"][0]).name in kinds["Secret"]["data"]
    assert settings["metrics_port"] == container["ports"][0]["containerPort"]
