"""The live feed in Chromium. The tests write the summaries, each under a source of its own."""

import re

import pytest

from stream_app.console.live.addresses import address_of
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.settings import KafkaSettings
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.console import PHONE, ConsoleProcess, aside, story, summary_record
from tests.fixtures.workers import kafka_flags

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def kafka():
    with EmbeddedBroker() as embedded:
        yield KafkaSettings(broker=embedded.address)


@pytest.fixture(scope="module")
def console(kafka, tmp_path_factory):
    with ConsoleProcess(tmp_path_factory.mktemp("feed"), "console", *kafka_flags(kafka)) as console:
        wait_for(lambda: console.get("status")["up"])
        yield console


@pytest.fixture
def write(kafka, console):
    def write(source, numbers, text="", **fields):
        records = [summary_record(n, text or f"Report {n}.", source=source, **fields) for n in numbers]
        aside(lambda: produce(kafka, kafka.summaries_topic, records, partition=0))
        wait_for(lambda: console.get("feed", source=source)["total"] == numbers.stop)

    return write


def test_every_match_is_counted_and_reached_also_after_a_pause(console, write, visit, expect):
    write("paged", range(120))
    page = visit(f"{console.url}#/feed")
    page.get_by_label("Source").select_option("paged")
    page.get_by_label("Text").fill("report")
    expect(page).to_have_url(re.compile(r"#/feed\?text=report&source=paged$"))
    page.reload()
    expect(page.get_by_label("Text")).to_have_value("report")
    expect(page.locator(".feed-note")).to_contain_text("Showing 50 of 120")

    page.get_by_role("button", name="Pause").click()
    write("paged", range(120, 190))
    expect(page.locator(".feed-note")).to_contain_text("Paused · 70 new")
    page.get_by_role("button", name="Resume").click()
    for shown in (50, 100, 150):
        expect(page.locator(".feed-note")).to_contain_text(f"Showing {shown} of 190")
        page.get_by_role("button", name="Show older").click()
    expect(page.locator(".item h2")).to_have_text([f"Report {n}." for n in reversed(range(190))])
    expect(page.get_by_role("button", name="Show older")).to_be_hidden()


@pytest.mark.parametrize(
    ("script", "headline", "direction"),
    [("Hebr", "Microsoft Azure OpenAI Service הושק בישראל", "rtl"), ("Latn", "המכון הטכנולוגי wins", "ltr")],
)
def test_a_mixed_headline_runs_as_its_document_does(
    console, write, visit, expect, script, headline, direction
):
    write(script, range(1), headline=headline, script=script)
    page = visit(f"{console.url}#/feed?source={script}")
    expect(page.locator(".item h2")).to_have_css("direction", direction)
    expect(page.locator(".item .summary")).to_have_css("direction", "ltr")


def test_on_a_phone_the_list_waits_and_back_returns_to_the_same_place(console, write, visit, expect):
    write("phone", range(30), story("en")["text"], headline="Old")
    page = visit(f"{console.url}#/feed?source=phone", **PHONE)
    headlines = page.locator(".item h2 a")
    expect(headlines).to_have_count(30)
    write("phone", range(30, 31), headline="New")
    expect(page.locator(".feed-note")).to_contain_text("1 new")
    assert headlines.first.inner_text() == "Old"

    headlines.nth(20).evaluate("link => link.scrollIntoView({block: 'center'})")
    place = headlines.nth(20).bounding_box()
    headlines.nth(20).tap()
    expect(page.locator(".why")).to_be_visible()
    with page.expect_response(re.compile("api/feed")):
        page.go_back()
    assert headlines.nth(20).bounding_box() == place
    page.get_by_role("button", name="Show the new").tap()
    expect(headlines.first).to_have_text("New")
    expect(headlines.first).to_be_in_viewport()


def test_dead_letters_show_their_places_and_open_whole(kafka, console, visit, expect):
    for offset in (7, 8):
        value = b'{"padding": "%b", "id": "late-%d\xff"}' % (b"x" * 500, offset)
        headers = [("source.topic", b"news"), ("source.partition", b"2"), ("source.offset", b"%d" % offset)]
        aside(produce, kafka, kafka.dead_letters_topic, [{"value": value, "headers": headers}])
    page = visit(f"{console.url}#/feed")
    expect(page.locator(".letters .place")).to_have_text([f"news, partition 2, offset {n}" for n in (8, 7)])
    page.get_by_role("button", name="Open the record").last.click()
    expect(page.locator("dialog .value")).to_have_text(f'{{"padding": "{"x" * 500}", "id": "late-7\\xff"}}')


def test_a_link_from_before_an_empty_restart_opens_no_other_document(kafka, console, visit, expect):
    def summarize(kafka, text):
        place = [("source.topic", b"muse.documents"), ("source.partition", b"0"), ("source.offset", b"0")]
        produce(kafka, kafka.documents_topics[0], [b'{"text": "%b"}' % text.encode()], partition=0)
        produce(kafka, kafka.summaries_topic, [summary_record("first", text)], partition=1, headers=place)
        return next(each for each in consume(kafka, kafka.summaries_topic) if each.partition == 1)

    with EmbeddedBroker() as earlier:
        old = aside(summarize, KafkaSettings(broker=earlier.address), "The pier is open.")
    new = aside(summarize, kafka, "The road is closed.")
    assert old.offset == new.offset
    page = visit(f"{console.url}#/why?item={address_of(new)}")
    expect(page.locator(".sentence-text")).to_have_text(["The road is closed."])
    page.goto(f"{console.url}#/why?item={address_of(old)}")
    expect(page.get_by_role("heading", name="This document is gone")).to_be_visible()
