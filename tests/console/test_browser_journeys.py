"""In Chromium: the loop from marks to a model, a flood, and things going down."""

import asyncio
import json
import re
import threading
from itertools import count

import pytest

from stream_app.kafka.clients import open_producer
from tests.fixtures.brokers import ApacheKafka, new_topics, produce
from tests.fixtures.console import ConsoleProcess, aside, story, summary_record
from tests.fixtures.workers import kafka_flags, run_in_shell

pytestmark = pytest.mark.slow

TOKEN = "a-token-for-these-tests"


def test_marks_train_a_model_that_changes_the_live_feed(tmp_path, visit, expect):
    with ConsoleProcess(tmp_path, "demo", "--serve") as demo:
        page = visit(demo.link)
        assert "token" not in page.url
        page.get_by_role("link", name="Live feed").click()
        ferry = page.locator(".item", has_text="harbour-wire").first
        opening = story("en")["text"][:40]
        expect(ferry.locator(".summary")).to_contain_text(opening)
        demo.wait_for_item("ar-library-1")
        page.get_by_role("link", name="Marking").click()
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        for id_ in ("en-ferry-1", "he-water-1", "ar-library-1"):
            page.get_by_role("link", name="Live feed").first.click()
            page.get_by_label("Text").fill(id_)
            page.locator(".item:only-child", has_text=story(id_[:2])["source"]).get_by_text("Mark").click()
            expect(page.locator(".sheet h2")).to_have_text(story(id_[:2])["title"])
            for sentence in reversed(page.locator(".pick").all()):
                if "within the limits" not in page.locator(".count").inner_text():
                    sentence.click()
            page.get_by_role("button", name="Finish").click()
            expect(page.get_by_text("All done")).to_be_visible()
        expect(page.get_by_text("The corpus has 3 documents")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Export the corpus").click()
        download.value.save_as(tmp_path / "marks.jsonl")

        expect(page.locator(".steps pre")).to_have_count(3)
        assert "Verdict: " in run_in_shell(page.locator(".steps pre span").all_inner_texts(), tmp_path)
        assert json.loads((tmp_path / "marked.json").read_bytes())["training"]["start"].startswith("default@")
        page.get_by_role("link", name="Live feed").first.click()
        page.get_by_label("Text").fill("en-ferry")
        expect(ferry.locator(".model")).to_contain_text("marked@")


async def flood(kafka, stop):
    """2,000 summaries a second. One in 5,000 is a watchlist hit."""
    text, loop = story("he")["text"][:400], asyncio.get_running_loop()
    async with open_producer(kafka, linger_ms=20, max_batch_size=2**20) as producer:
        began = loop.time()
        for number in count():
            hit = ["rare"] if number % 5000 == 4999 else []
            await producer.send(kafka.summaries_topic, summary_record(number, text, watchlist=hit))
            if number % 200 == 0:
                await asyncio.sleep(began + number / 2000 - loop.time())
                if stop.is_set():
                    return


def test_a_flood_is_sampled_in_a_bounded_list_and_the_page_still_answers(
    embedded_kafka, start_console, visit, expect
):
    page, stop = visit(start_console(embedded_kafka).link), threading.Event()
    expect(page.get_by_text("No summaries yet")).to_be_visible()
    sender = threading.Thread(target=lambda: asyncio.run(flood(embedded_kafka, stop)))
    sender.start()
    try:
        expect(page.locator(".feed-note")).to_contain_text("A sample, with watchlist hits first")
        expect(page.locator(".item")).to_have_count(200)
        expect(page.locator(".item .hit").first).to_have_text("rare")
        page.get_by_role("button", name="Pause").click()
        expect(page.locator(".feed-note")).to_contain_text(re.compile(r"Paused · \d+,\d+"))
        assert page.locator(".item").count() == 200
        page.get_by_role("button", name="List all in order").click()
        expect(page.locator(".item")).to_have_count(50)
        numbers = page.locator(".item").evaluate_all("items => items.map(item => +item.dataset.number)")
        assert numbers == list(range(numbers[0], numbers[0] - 50, -1))
    finally:
        stop.set()
        sender.join()


def test_a_broker_that_is_down_is_reported_and_the_page_recovers(tmp_path, start_console, visit, expect):
    broker = ApacheKafka(tmp_path)
    try:
        aside(broker.start)
        kafka = aside(new_topics, broker.address)
        page = visit(start_console(kafka).link)
        aside(produce, kafka, kafka.summaries_topic, [summary_record("one", "Before.")])
        expect(page.locator(".item h2")).to_have_text(["Before."])
        broker.stop()
        expect(page.locator("#outage")).to_contain_text("The broker is unavailable")
        expect(page.locator("#rate")).to_have_text("–")
        models = visit(page.url.replace("feed", "models"))
        expect(models.get_by_text("The models cannot be shown")).to_be_visible()
        aside(broker.start)
        aside(produce, kafka, kafka.summaries_topic, [summary_record("two", "After.")])
        expect(page.locator(".item h2")).to_have_text(["After.", "Before."])
        expect(page.locator("#outage")).to_be_hidden()
        expect(models.get_by_text("No worker is running")).to_be_visible()
    finally:
        broker.stop()


def test_marks_and_the_page_outlive_the_console(tmp_path, embedded_kafka, visit, expect):
    (corpus := tmp_path / "news.jsonl").write_text(json.dumps(story("zh")))
    flags, env = ("console", *kafka_flags(embedded_kafka), "--corpus", corpus), {"MUSE_STREAM_TOKEN": TOKEN}
    with ConsoleProcess(tmp_path, *flags, env=env) as first:
        assert TOKEN not in first.link
        page = visit(f"{first.url}#token={TOKEN}")
        page.get_by_role("link", name="Marking").click()
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        with page.expect_response(re.compile("choose")):
            page.locator(".pick").nth(3).click()
    expect(page.locator("#outage")).to_contain_text("The console does not answer")
    page.locator(".pick").nth(4).click()
    expect(page.get_by_text("Not saved")).to_be_visible()
    chosen = page.locator(".pick[aria-checked=true]")
    expect(chosen).to_have_count(1)
    with ConsoleProcess(tmp_path, *flags, "--http-port", first.port, env=env):
        expect(page.locator("#connection")).to_have_text("Connected")
        page.reload()
        expect(chosen).to_have_text([page.locator(".pick").nth(3).inner_text()])
