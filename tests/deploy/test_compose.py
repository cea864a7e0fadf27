import re
import shutil
from pathlib import Path

import pytest
import yaml

from tests.fixtures.brokers import ApacheKafka, free_port, new_topics
from tests.fixtures.deploy import DEPLOY, compose_services, settings_of


def test_compose_is_valid_mounts_files_that_exist_and_publishes_on_loopback_only():
    services = compose_services()
    mounts = [each for service in services.values() for each in service.get("volumes", [])]
    build = services["worker"]["build"]
    assert Path(build["context"], build["dockerfile"]).is_file()
    assert all(Path(mount["source"]).is_dir() for mount in mounts if mount["type"] == "bind")
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}


def test_the_settings_file_reaches_every_command(tmp_path, monkeypatch):
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    (tmp_path / "settings.env").write_text(
        "MUSE_STREAM_STORIES=true\nMUSE_STREAM_WEBHOOK=http://127.0.0.1/a\n"
    )
    monkeypatch.setenv("EXTRAS", "traces")
    ours = {name: each for name, each in compose_services(tmp_path).items() if "build" in each}
    assert set(ours) == {"worker", "console", "poller", "notifier"}
    for name, value in ours["notifier"]["environment"].items():
        assert {each["environment"][name] for each in ours.values()} == {value}
        monkeypatch.setenv(name, value)
    notifier = settings_of(ours["notifier"]["command"])
    assert (notifier["stories"], notifier["webhook"]) == (True, "http://127.0.0.1/a")
    assert ours["worker"]["build"]["args"] == {"EXTRAS": "traces"}


def test_state_is_on_volumes_and_each_port_is_the_one_that_its_command_opens():
    def mount_of(service, file):
        return {each["target"]: each for each in service["volumes"]}[str(Path(file).parent)]

    services = compose_services()
    poller, console = (settings_of(services[name]["command"]) for name in ("poller", "console"))
    (feeds,) = poller["feeds"]
    assert Path(mount_of(services["poller"], feeds)["source"], Path(feeds).name).is_file()
    assert mount_of(services["poller"], poller["state"])["type"] == "volume"
    assert mount_of(services["console"], console["marks"])["type"] == "volume"
    assert [port["target"] for port in services["console"]["ports"]] == [console["http_port"]]
    jobs = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    targets = {(each["names"][0], each["port"]) for job in jobs for each in job["dns_sd_configs"]}
    assert ("poller", poller["metrics_port"]) in targets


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
