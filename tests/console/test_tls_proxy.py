"""The console behind nginx with TLS, set up as docs/console.md says."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import urllib.error
import urllib.request
from types import SimpleNamespace

import pytest

from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.settings import KafkaSettings
from tests.fixtures.brokers import free_port, produce, wait_for
from tests.fixtures.console import ConsoleProcess, aside, start_marking, summary_record
from tests.fixtures.requirements import ROOT, require
from tests.fixtures.workers import kafka_flags

pytestmark = pytest.mark.slow

CERTIFICATE = (
    "openssl req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=console"
    " -addext subjectAltName=IP:127.0.0.1 -keyout console.key -out console.pem"
)


def nginx_configuration(port, console_port):
    """The documented server, and in it one more location that forgets every header."""
    server = re.search(r"```nginx\n(.*)}\n```", (ROOT / "docs/console.md").read_text("utf-8"), re.S)[1]
    server += "location /bare/ { proxy_pass http://127.0.0.1:6067/; } }"
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":6067", f":{console_port}")
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    return (
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {server} }}"
    )


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    require(nginx and shutil.which("openssl"), "the proxy tests need nginx and openssl")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    with EmbeddedBroker() as embedded:
        kafka = KafkaSettings(broker=embedded.address)
        with ConsoleProcess(folder, "console", *kafka_flags(kafka)) as console:
            (file := folder / "nginx.conf").write_text(nginx_configuration(port, console.port))
            with subprocess.Popen([nginx, "-p", folder, "-c", file, "-e", "stderr"]) as proxy:
                try:
                    wait_for(lambda: proxy.poll() is not None or is_listening(port))
                    assert proxy.poll() is None
                    url, trusted = f"https://127.0.0.1:{port}", folder / "console.pem"
                    yield SimpleNamespace(url=url, trusted=trusted, console=console, kafka=kafka)
                finally:
                    proxy.terminate()


@pytest.mark.parametrize("location", ["console", "bare"])
def test_reading_through_the_proxy_needs_the_token(proxied, location):
    tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=proxied.trusted))
    opener = urllib.request.build_opener(tls, urllib.request.ProxyHandler({}))

    def status(headers):
        try:
            request = urllib.request.Request(f"{proxied.url}/{location}/api/marking/export", headers=headers)
            with opener.open(request, timeout=180) as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code

    signed = proxied.console.authorized
    assert [status(headers) for headers in ({}, signed, {**signed, "Sec-Fetch-Site": "cross-site"})] == [
        401,
        200,
        403,
    ]


def test_the_pages_unlock_read_and_change_under_the_proxy_s_path(proxied, visit, expect):
    page = visit(f"{proxied.url}/console/#/feed", ignore_https_errors=True)
    page.get_by_role("button", name="Enter the token").click()
    wait_for(lambda: proxied.console.get("status")["up"])
    aside(produce, proxied.kafka, proxied.kafka.summaries_topic, [summary_record("one")])
    proxied.console.wait_for_item("one")
    assert page.locator(".item").count() == 0
    page.get_by_label("Token", exact=True).fill(proxied.console.link)
    page.keyboard.press("Enter")
    expect(page.locator(".item")).to_have_count(1)

    page.get_by_role("link", name="Marking").click()
    start_marking(page, "Ada")
    # The file is larger than nginx lets through by default.
    lines = (json.dumps({"text": f"Boat {n} has sailed.", "meta": "." * 600_000}) for n in range(2))
    corpus = {"name": "boats.jsonl", "mimeType": "", "buffer": "\n".join(lines).encode()}
    page.locator("[type=file]").set_input_files(corpus)
    page.locator(".pick").click()
    page.get_by_role("button", name="Finish").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the corpus").click()
    assert json.loads(download.value.path().read_bytes())["summaries"] == ["Boat 0 has sailed."]
