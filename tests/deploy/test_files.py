import re
from pathlib import Path

import typer
import yaml

from stream_app.cli.app import build_app
from tests.fixtures.deploy import DEPLOY, alert_rules, run_tool
from tests.fixtures.requirements import ROOT

ALERT_TESTS = Path(__file__).with_name("alerts_test.yml")
FEED_ALERT_TESTS = Path(__file__).with_name("feed_alerts_test.yml")


def test_prometheus_accepts_its_configuration_and_the_alerts_fire_when_they_should():
    assert "rules found" in run_tool("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    assert "SUCCESS" in run_tool("promtool", "test", "rules", ALERT_TESTS, FEED_ALERT_TESTS)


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
    known = {
        option.envvar for name in ("worker", "console", "poll", "notify") for option in commands[name].params
    }
    known |= {"MUSE_STREAM_CACHE_DIR", "MUSE_STREAM_SIGNING_SECRET", "MUSE_STREAM_TOKEN"}
    files = [DEPLOY / "Dockerfile", *DEPLOY.rglob("*.yaml")]
    used = {name for file in files for name in re.findall(r"MUSE_STREAM_[A-Z_]+", file.read_text())}
    assert "MUSE_STREAM_BROKER" in used and used <= known
