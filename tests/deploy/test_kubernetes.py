from pathlib import Path

import pytest
import yaml

from tests.fixtures.deploy import DEPLOY, run_tool, settings_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def manifests():
    return {
        folder.name: run_tool("kustomize", "build", folder) for folder in (DEPLOY / "kubernetes").iterdir()
    }


@pytest.fixture
def built(manifests):
    """The resources of each folder, by kind."""
    return {
        name: {each["kind"]: each for each in yaml.safe_load_all(text)} for name, text in manifests.items()
    }


def container_of(resources):
    (container,) = resources["Deployment"]["spec"]["template"]["spec"]["containers"]
    return container


def volume_of(resources, file):
    mounts = {each["mountPath"]: each["name"] for each in container_of(resources)["volumeMounts"]}
    volumes = resources["Deployment"]["spec"]["template"]["spec"]["volumes"]
    return {each["name"]: each for each in volumes}[mounts[str(Path(file).parent)]]


def test_the_manifests_fit_the_api(manifests, built, tmp_path):
    (file := tmp_path / "built.yaml").write_text("---\n".join(manifests.values()))
    # The API's schemas do not include KEDA's.
    known = [kind for resources in built.values() for kind in resources if kind != "ScaledObject"]
    assert run_tool("kubernetes-validate", "--strict", file).count("passed") == len(known)


def test_each_deployment_gets_its_settings_and_each_service_finds_its_port(built):
    assert set(built) == {"base", "autoscaled", "console", "notifier", "poller", "stories"}
    for resources in built.values():
        container = container_of(resources)
        assert container["envFrom"][0]["configMapRef"]["name"] == resources["ConfigMap"]["metadata"]["name"]
        if service := resources.get("Service"):
            pod = resources["Deployment"]["spec"]["template"]
            assert service["spec"]["selector"] == pod["metadata"]["labels"]
            (port,) = service["spec"]["ports"]
            opened = {
                "name": port["targetPort"],
                "containerPort": settings_of(container["args"])["http_port"],
            }
            assert container["ports"] == [opened]


def test_the_autoscaler_alone_sets_the_replicas(built):
    scaling, deployment = built["autoscaled"]["ScaledObject"]["spec"], built["autoscaled"]["Deployment"]
    assert "replicas" in built["base"]["Deployment"]["spec"] and "replicas" not in deployment["spec"]
    assert scaling["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    variables = {value for key, value in scaling["triggers"][0]["metadata"].items() if "FromEnv" in key}
    assert variables and variables <= set(built["autoscaled"]["ConfigMap"]["data"])


@pytest.mark.parametrize(("name", "setting"), [("console", "marks"), ("poller", "state")])
def test_what_must_outlive_a_pod_is_on_its_claim(built, name, setting):
    volume = volume_of(built[name], settings_of(container_of(built[name])["args"])[setting])
    assert (
        volume["persistentVolumeClaim"]["claimName"]
        == built[name]["PersistentVolumeClaim"]["metadata"]["name"]
    )


def test_the_poller_finds_its_feeds_and_opens_its_metrics_port(built):
    container, secret = container_of(built["poller"]), built["poller"]["Secret"]
    settings = settings_of(container["args"])
    (feeds,) = settings["feeds"]
    assert volume_of(built["poller"], feeds)["secret"]["secretName"] == secret["metadata"]["name"]
    assert Path(feeds).name in secret["data"]
    assert settings["metrics_port"] == container["ports"][0]["containerPort"]
