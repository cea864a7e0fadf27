"""Every command against a broker that wants TLS or SASL, and grants only what docs/security.md lists."""

import asyncio
import itertools
import json
import os
import re
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest
from confluent_kafka import admin

from stream_app.kafka.clients import open_admin
from stream_app.kafka.settings import KafkaSettings, OAuth, Security
from stream_app.kafka.topics import ensure_topics
from tests.fixtures.backlog import numbered
from tests.fixtures.brokers import ApacheKafka, consume, free_port, new_topics, produce, wait_for
from tests.fixtures.console import ConsoleProcess, send, story
from tests.fixtures.control import until
from tests.fixtures.oauth import SECRET, IdentityProvider, make_token
from tests.fixtures.requirements import ROOT, require
from tests.fixtures.webhooks import Server
from tests.fixtures.workers import COMMAND, run_command, run_in_shell

pytestmark = pytest.mark.slow

ROLES = ("worker", "feed", "reader", "publisher", "operator", "notifier", "console")
PASSWORD = "tide-table-7"
MODEL = {"format": 1, "name": "last", "weights": {"POS_L": 1}}


def make_certificates(folder):
    def openssl(command):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)

    new = "req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    signed = f"{new} -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
    openssl(f"{new} -nodes -subj /CN=ca -addext keyUsage=keyCertSign -keyout ca.key -out ca.pem")
    openssl(f"{signed} -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1 -keyout b.key -out b.pem")
    (folder / "broker.pem").write_text((folder / "b.key").read_text() + (folder / "b.pem").read_text())
    for role in ROLES:
        openssl(f"{signed} -passout pass:{PASSWORD} -subj /CN={role} -keyout {role}.key -out {role}.pem")


def broker_settings(folder, ports):
    users = " ".join(f'user_{role}="{PASSWORD}"' for role in ROLES)
    login, scram = "org.apache.kafka.common.security", "scram.ScramLoginModule required;"
    listeners = ",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items())
    return [
        f"listeners={listeners},CONTROLLER://127.0.0.1:@CONTROLLER@",
        "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,TLS:SSL,MUTUAL:SSL,"
        "SASL:SASL_SSL,CLEAR:SASL_PLAINTEXT",
        "ssl.keystore.type=PEM",
        f"ssl.keystore.location={folder}/broker.pem",
        "ssl.truststore.type=PEM",
        f"ssl.truststore.location={folder}/ca.pem",
        "ssl.principal.mapping.rules=RULE:^CN=(.*)$/$1/",
        "listener.name.mutual.ssl.client.auth=required",
        "listener.name.sasl.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512,OAUTHBEARER",
        f"listener.name.sasl.oauthbearer.sasl.jaas.config={login}.oauthbearer.OAuthBearerLoginModule "
        'required unsecuredLoginStringClaim_sub="broker";',
        # With this, the broker ends a connection when its token expires.
        "listener.name.sasl.oauthbearer.connections.max.reauth.ms=3600000",
        f"listener.name.sasl.plain.sasl.jaas.config={login}.plain.PlainLoginModule required {users};",
        f"listener.name.sasl.scram-sha-512.sasl.jaas.config={login}.{scram}",
        "listener.name.clear.sasl.enabled.mechanisms=SCRAM-SHA-256",
        f"listener.name.clear.scram-sha-256.sasl.jaas.config={login}.{scram}",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS",
    ]


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    require(shutil.which("openssl"), "openssl is missing")
    folder = tmp_path_factory.mktemp("secured-kafka")
    make_certificates(folder)
    (folder / "password").write_bytes(f"{PASSWORD}\r\n".encode("utf-8-sig"))
    ports = {name: free_port() for name in ("PLAINTEXT", "TLS", "MUTUAL", "SASL", "CLEAR")}
    (folder / "expired-token").write_text(make_token("worker", -60))
    with (
        IdentityProvider(certificate=folder / "broker.pem") as provider,
        ApacheKafka(folder, *broker_settings(folder, ports), port=ports["PLAINTEXT"]) as kafka,
    ):
        client = admin.AdminClient({"bootstrap.servers": kafka.address})
        for mechanism in (admin.ScramMechanism.SCRAM_SHA_256, admin.ScramMechanism.SCRAM_SHA_512):
            info = admin.ScramCredentialInfo(mechanism, 4096)
            users = [admin.UserScramCredentialUpsertion(role, info, PASSWORD.encode()) for role in ROLES]
            [done.result() for done in client.alter_user_scram_credentials(users).values()]
        yield SimpleNamespace(
            folder=folder, ports=ports, address=kafka.address, admin=client, token_url=provider.url
        )


def documented_acls(prefix):
    page = (ROOT / "docs/security.md").read_text(encoding="utf-8")
    for who, kind, name, operations in re.findall(
        r"^\| (\w+) \| ([\w-]+) \| `P(.*?)` \| (.*?) \|", page, re.M
    ):
        resource = admin.ResourceType[kind.upper().replace("-", "_")]
        pattern = "PREFIXED" if name.endswith("*") else "LITERAL"
        for operation in operations.replace("DescribeConfigs", "Describe_Configs").upper().split(", "):
            yield admin.AclBinding(
                resource, prefix + name.rstrip("*"), pattern, f"User:{who}", "*", operation, "ALLOW"
            )


@pytest.fixture
def kafka(secured):
    kafka = new_topics(secured.address)
    [done.result() for done in secured.admin.create_acls(list(documented_acls(kafka.prefix))).values()]
    return kafka


def login(secured, kafka, way, role, **changes):
    """The environment of a command that connects in one of the ways."""
    folder = secured.folder
    tls = {"TLS_CA_FILE": folder / "ca.pem"}
    sasl = {"SASL_MECHANISM": way, "SASL_USERNAME": role}
    key = {"TLS_CERT_FILE": folder / f"{role}.pem", "TLS_KEY_FILE": folder / f"{role}.key"}
    bearer = {**tls, "SASL_MECHANISM": "OAUTHBEARER", "OAUTH_EXTENSION": "logicalCluster=a,pool=b"}
    client = {"OAUTH_TOKEN_URL": secured.token_url, "OAUTH_CLIENT_ID": role, "OAUTH_CLIENT_SECRET": SECRET}
    listener, settings = {
        "OAUTHBEARER": ("SASL", {**bearer, **client, "OAUTH_CA_FILE": folder / "ca.pem"}),
        "token-file": ("SASL", {**bearer, "OAUTH_TOKEN_FILE": folder / "expired-token"}),
        "tls": ("TLS", tls),
        "mutual": ("MUTUAL", {**tls, **key, "TLS_KEY_PASSWORD": PASSWORD}),
        "PLAIN": ("SASL", {**tls, **sasl, "SASL_PASSWORD": PASSWORD}),
        "SCRAM-SHA-512": ("SASL", {**tls, **sasl, "SASL_PASSWORD_FILE": folder / "password"}),
        "SCRAM-SHA-256": ("CLEAR", {**sasl, "SASL_PASSWORD": PASSWORD}),
    }[way]
    settings |= {"BROKER": f"127.0.0.1:{secured.ports[listener]}", "PREFIX": kafka.prefix, **changes}
    return {f"MUSE_STREAM_{name}": str(value) for name, value in settings.items()}


@pytest.mark.parametrize("way", ["tls", "mutual", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"])
def test_every_command_works_with_the_documented_acls(secured, kafka, start_worker, tmp_path, way):
    def run(role, *arguments, stdin=""):
        result = run_command(None, *arguments, env=login(secured, kafka, way, role), stdin=stdin)
        assert result.returncode == 0, result.stderr
        assert PASSWORD not in result.stdout + result.stderr
        return result.stdout

    worker = start_worker(
        None, *["--exactly-once"] * ("SCRAM" in way), env=login(secured, kafka, way, "worker")
    )
    (tmp_path / "last.json").write_text(json.dumps(MODEL))
    run("publisher", "model", "publish", tmp_path / "last.json", "--activate", "--wait")
    assert "last@" in run("publisher", "model", "status")
    run("feed", "send", stdin=numbered(1).decode())
    assert json.loads(run("reader", "tail", "--count", 1))["model"].startswith("last@")

    produce(kafka, kafka.documents_topics[0], [b"no JSON"])
    consume(kafka, kafka.dead_letters_topic, 1)
    assert json.loads(run("operator", "dead-letters", "list"))["code"] == "invalid_json"
    assert run("operator", "dead-letters", "replay") == "Replayed 1 dead letter.\n"
    assert worker.stop() == 0
    assert PASSWORD not in worker.log


@pytest.mark.parametrize(
    ("way", "changes", "cause"),
    [
        ("PLAIN", {"SASL_PASSWORD": "wrong"}, "refused the SASL login"),
        ("SCRAM-SHA-256", {"SASL_PASSWORD": "wrong"}, "refused the SASL login"),
        ("OAUTHBEARER", {"OAUTH_CLIENT_SECRET": PASSWORD}, "no OAuth token (HTTP 401, invalid_client)"),
        ("OAUTHBEARER", {"OAUTH_CA_FILE": ""}, "is not trusted; see --oauth-ca-file"),
        ("token-file", {}, "refused the SASL login"),
        ("tls", {"TLS_CA_FILE": "", "TLS": "1"}, "is not trusted"),
        ("tls", {"TLS_CA_FILE": ""}, "check the TLS and SASL settings"),
        ("mutual", {"TLS_CERT_FILE": "", "TLS_KEY_FILE": ""}, "check the TLS and SASL settings"),
        ("mutual", {"TLS_KEY_PASSWORD": ""}, "with its key and password"),
        ("PLAIN", {"SASL_MECHANISM": "", "SASL_USERNAME": "", "SASL_PASSWORD": ""}, "SASL settings"),
        ("PLAIN", {"SUMMARIES_TOPIC": "elsewhere"}, "the topic elsewhere is missing"),
        ("PLAIN", {"GROUP": "another"}, "denies this user access"),
    ],
)
def test_a_worker_that_cannot_get_in_says_why(secured, kafka, start_worker, way, changes, cause):
    worker = start_worker(None, env=login(secured, kafka, way, "worker", **changes), ready=False)
    wait_for(lambda: worker.process.poll() is not None)
    assert worker.process.returncode == 1 and cause in worker.log.splitlines()[-1]
    assert "Traceback" not in worker.log and PASSWORD not in worker.log


def test_a_worker_outlives_its_tokens_and_an_outage_of_their_provider(secured, kafka, start_worker):
    def summarize_more():
        produce(kafka, kafka.documents_topics[0], [numbered(next(numbers))])
        assert worker.process.poll() is None, worker.log

    numbers = itertools.count()
    with IdentityProvider(lifetime=4) as provider:
        settings = login(secured, kafka, "OAUTHBEARER", "worker", OAUTH_TOKEN_URL=provider.url)
        worker = start_worker(None, "--exactly-once", env=settings)
        renewals = len(provider.forms) + 2
        wait_for(lambda: summarize_more() or len(provider.forms) >= renewals, pause=0.2)
        provider.answer = (503, {})
        wait_for(lambda: summarize_more() or "TokenUnavailable" in worker.log, pause=0.2)
        provider.lifetime, provider.answer = 3600, None
        summaries = consume(kafka, kafka.summaries_topic, count := next(numbers))
        assert len(summaries) == len({each.key for each in summaries}) == count
        assert worker.stop() == 0 and SECRET not in worker.log


async def test_a_connection_is_replaced_before_its_token_expires(secured, tmp_path):
    """An admin client repeats no request, so it would fail if the broker hung up."""
    (file := tmp_path / "token").write_text(make_token("reader", 3))
    expiry = time.time() + 3
    security = Security(
        tls_ca_file=secured.folder / "ca.pem", sasl_mechanism="OAUTHBEARER", oauth=OAuth(file)
    )
    async with open_admin(KafkaSettings(f"127.0.0.1:{secured.ports['SASL']}", security=security)) as client:
        assert (await client.describe_cluster())["brokers"]
        file.write_text(make_token("reader"))
        await asyncio.sleep(expiry + 0.1 - time.time())
        assert (await client.describe_cluster())["brokers"]


def test_a_hit_reaches_a_webhook_with_the_documented_acls(secured, kafka, start_worker, tmp_path):
    def as_role(role):
        return login(secured, kafka, "OAUTHBEARER", role)

    async def notify():
        key = json.loads(alert.value)["key"]
        # A refusal first, so that the alert also passes through the topic of undelivered ones.
        async with Server(**{key: [(400, {})]}) as server:
            environment = os.environ | as_role("notifier") | {"MUSE_STREAM_WEBHOOK": server.url}
            process = subprocess.Popen([*COMMAND, "notify", "--watch", "acme"], env=environment, cwd=ROOT)
            try:
                await until(lambda: server.accepted or process.poll() is not None)
            finally:
                process.terminate()
            assert (server.accepted, await asyncio.to_thread(process.wait)) == ([key], 0)

    asyncio.run(ensure_topics(kafka, kafka.alerts_topic, kafka.undelivered_topic))
    (names := tmp_path / "names.csv").write_text("name,list\nstrait,acme\n")
    start_worker(None, "--alerts", "--exactly-once", env=as_role("worker"))
    assert run_command(None, "watchlist", "set", names, "--wait", env=as_role("publisher")).returncode == 0
    produce(kafka, kafka.documents_topics[0], [numbered(1)])
    (alert,) = consume(kafka, kafka.alerts_topic, 1)
    assert "1 of 1" in run_command(None, "watchlist", "test", names, env=as_role("publisher")).stdout
    asyncio.run(notify())


def test_stories_work_with_the_documented_acls(secured, kafka, start_worker, tmp_path):
    asyncio.run(ensure_topics(kafka, *kafka.story_topics))
    worker = start_worker(None, "--stories", "--exactly-once", env=login(secured, kafka, "PLAIN", "worker"))
    produce(kafka, kafka.documents_topics[0], [numbered(1)])
    (event,) = consume(kafka, kafka.stories_topic, 1)
    digest = run_command(None, "digest", "--format", "json", env=login(secured, kafka, "PLAIN", "reader"))
    assert json.loads(digest.stdout)["story"] == json.loads(event.value)["story"]
    with ConsoleProcess(tmp_path, "console", env=login(secured, kafka, "PLAIN", "console")) as console:
        (report,) = wait_for(lambda: console.get("story", story=event.key.decode()).get("timeline"))
    assert report["added"] == [each["text"] for each in json.loads(event.value)["new"]] != []
    assert worker.stop() == 0 and "Authorization" not in worker.log


def test_the_console_and_the_commands_that_it_shows_work_with_the_documented_acls(
    secured, kafka, start_worker, tmp_path
):
    # Under another prefix, only the flags that name the topics lead to them.
    names = {"PREFIX": "other", "GROUP": kafka.prefix}
    for role in ("documents", "summaries", "dead-letters", "control", "status"):
        names[f"{role.upper().replace('-', '_')}_TOPIC"] = f"{kafka.prefix}.{role}"
    start_worker(None, env=login(secured, kafka, "PLAIN", "worker"))
    with ConsoleProcess(
        tmp_path, "console", env=login(secured, kafka, "SCRAM-SHA-512", "console", **names)
    ) as console:
        documents = [story(lang) for lang in ("en", "he")]
        send(kafka, *documents, {})
        for document in documents:
            item = console.wait_for_item(document["id"])["item"]
            assert console.post("explain", item=item)["columns"][0]["differs"] is False
            key = console.post("marking/add", item=item)["key"]
            sheet, chosen = console.get("marking/sheet", key=key, assessor="Ada"), []
            while sum(sheet["sentences"][index]["words"] for index in chosen) < sheet["least"]:
                answer = console.post(
                    "marking/choose", key=key, assessor="Ada", sentence=len(chosen), chosen=True
                )
                chosen = answer["chosen"]
            assert console.post("marking/finish", key=key, assessor="Ada", chosen=chosen)["finished"]
        wait_for(lambda: (status := console.get("status"))["lag"] == 0 and status["dead_letters"])
        (tmp_path / "marks.jsonl").write_bytes(console.http("api/marking/export")[1])

        steps = console.get("training-steps")
        assert PASSWORD not in json.dumps(steps) and "MUSE_STREAM_SASL_PASSWORD" in steps[0]["text"]
        lines = [line for step in steps for line in step["commands"]]
        assert "Verdict: " in run_in_shell(lines, tmp_path, {"MUSE_STREAM_SASL_PASSWORD": PASSWORD})
        (worker,) = console.get("rollout")["workers"]
        assert worker["model"].startswith("marked@")
        assert "change" in console.post("rollback", replaces=worker["model"])
        wait_for(lambda: console.get("models")["default"].startswith("default@"))
        assert PASSWORD not in console.log


def test_a_console_that_may_not_read_says_so(secured, kafka, tmp_path):
    with ConsoleProcess(tmp_path, "console", env=login(secured, kafka, "PLAIN", "feed")) as console:
        assert kafka.prefix in wait_for(lambda: console.get("status")["problem"])


def test_a_worker_s_login_cannot_change_the_model(secured, kafka):
    result = run_command(None, "model", "activate", "lead", env=login(secured, kafka, "PLAIN", "worker"))
    assert result.returncode == 1 and "denies this user access" in result.stderr
    assert consume(kafka, kafka.control_topic) == []
