"""Models in Chromium. The worker has no parser, so it refuses `uam-parser`."""

import json
import re
import time

import pytest

from stream_app.control.routing import canary_position
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.settings import KafkaSettings
from tests.fixtures.brokers import produce
from tests.fixtures.console import ConsoleProcess, Stage, aside, send, story
from tests.fixtures.workers import WorkerProcess, kafka_flags

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    flags = ("--max-sentences", 1, "--parser", folder / "no-parser")
    with EmbeddedBroker() as embedded:
        kafka = KafkaSettings(broker=embedded.address)
        worker = WorkerProcess(kafka, *flags, log_file=folder / "worker.log")
        try:
            with ConsoleProcess(folder, "console", *kafka_flags(kafka), *flags) as console:
                worker.wait_ready()
                yield Stage(kafka, console)
        finally:
            worker.kill()


def card(page, role):
    return page.locator(".roles .panel").filter(has=page.get_by_role("heading", name=role))


def test_a_model_is_activated_with_the_token_and_rolled_back(stage, visit, expect):
    page = visit(f"{stage.console.url}#/models")
    page.get_by_role("link", name="paper-hebrew@").click()
    expect(page.locator(".chart")).to_contain_text("Near the start")
    page.get_by_role("button", name="Activate").click()
    page.get_by_label("A note").fill("for the weekend")
    page.keyboard.press("Enter")
    page.get_by_label("Token", exact=True).fill("not-the-token")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That is not the console's token")).to_be_visible()
    assert stage.console.get("rollout")["default"] is None
    page.get_by_label("Token", exact=True).fill(stage.console.token)
    page.keyboard.press("Enter")
    running = page.locator("td[data-column=Default]")
    expect(running).to_contain_text("paper-hebrew@")
    expect(page.get_by_role("region", name="History")).to_contain_text("for the weekend")

    page.get_by_role("button", name="Roll back").click()
    page.get_by_role("dialog").get_by_role("button", name="Roll back").click()
    expect(running).to_contain_text("default@")


def test_a_refused_model_is_never_shown_as_running(stage, visit, expect):
    page = visit(stage.console.link)
    page.get_by_role("link", name="Models").click()
    page.get_by_role("link", name="uam-parser@").click()
    expect(page.locator(".catalog h2")).to_contain_text("uam-parser@")
    page.get_by_role("button", name="Activate").click()
    page.get_by_role("dialog").get_by_role("button", name="Activate").click()
    expect(page.locator(".problems")).to_contain_text("Refused by 1 of 1 worker: cannot run uam-parser@")
    expect(card(page, "Default").locator(".big")).to_contain_text("default@")
    expect(card(page, "Default")).to_contain_text(re.compile("uam-parser@.* was refused on 1 worker"))
    expect(page.get_by_role("link", name="uam-parser@").locator(".tag")).to_have_text(["Refused"])
    expect(page.locator(".catalog button")).to_have_text("Refused")
    stage.command("model", "canary", "uam-parser")
    expect(card(page, "Canary")).to_contain_text(re.compile("Not running.* was refused on 1 worker"))
    stage.command("model", "canary", "--off")
    stage.command("model", "rollback")
    expect(page.locator(".problems")).to_be_hidden()


def test_a_canary_a_shadow_and_a_route_show_their_work(stage, visit, expect, tmp_path):
    (file := tmp_path / "last.json").write_text('{"format": 1, "name": "last", "weights": {"POS_L": 1}}')
    stage.command("model", "publish", file)
    stage.command("model", "route", "script=Hebr", "textrank")
    stage.command("model", "canary", "last", "--share", "0.5")
    stage.command("model", "shadow", "last", "--wait")
    send(stage.kafka, *({**story("en"), "id": number} for number in range(8)), story("he"))
    taken = sum(canary_position(number) < 0.5 for number in range(8))
    page = visit(f"{stage.console.url}#/models")
    expect(card(page, "Canary")).to_contain_text(f"Takes 50% of the documents.{taken} documents · 0 failures")
    expect(card(page, "Default")).to_contain_text(f"{8 - taken} documents")
    expect(card(page, "Shadow")).to_contain_text("Agrees on 0% of the default's sentences.9 documents")
    expect(page.locator("tr", has_text="Hebrew (Hebr)").locator("td")).to_have_text(
        ["Script", "Hebrew (Hebr)", re.compile("textrank@"), "1", "0"]
    )
    expect(page.get_by_role("link", name="last@").locator(".tag")).to_have_text(["Canary", "Shadow"])
    expect(page.get_by_label("Where the shadow disagrees").locator(".example").first).to_be_visible()
    example = page.get_by_label("The canary beside the default").locator(".example").first
    expect(example.locator(".chosen")).to_have_text([re.compile("^The first"), re.compile("crossings.$")])
    example.get_by_role("link", name="See why").click()
    expect(page.locator(".summary-card .model")).to_have_text([re.compile("default@"), re.compile("last@")])


def test_no_worker_a_dead_worker_and_a_mixed_fleet_are_named_at_the_top(
    embedded_kafka, start_console, visit, expect
):
    def report(worker, model, age=0, **fields):
        status = {"worker": worker, "model": model, "control_offset": -1, **fields}
        record = {"value": json.dumps(status).encode(), "timestamp_ms": int((time.time() - age) * 1000)}
        aside(produce, embedded_kafka, embedded_kafka.status_topic, [record])

    page = visit(f"{start_console(embedded_kafka).url}#/models")
    problems = page.locator(".problems .notice")
    expect(problems).to_have_text([re.compile("No worker is running")])
    expect(card(page, "Default")).to_contain_text("Not running")
    report("killed", "old@00000000", age=20)
    report("ended", "old@00000000", stopped=True)
    # These are dated ahead, so that they stay live however slow the test is.
    report("one", "old@00000000", age=-600)
    report("two", "new@11111111", age=-600)
    expect(problems).to_have_text([re.compile("may have died: killed.$"), re.compile("different defaults")])
    expect(card(page, "Default").locator(".big")).to_have_text(
        ["old@00000000 on 1 of 2 workers", "new@11111111 on 1 of 2 workers"]
    )
    expect(page.locator("tr", has_text="killed")).to_contain_text("Not reporting")
