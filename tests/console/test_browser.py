"""The four views in Chromium, on one worker and one console."""

import re

import pytest

from tests.fixtures.brokers import produce
from tests.fixtures.console import TAGS, aside, send, start_marking

pytestmark = pytest.mark.slow


def test_the_feed_filters_pauses_and_names_dead_letters(stage, visit, expect):
    page = visit(stage.console.url)
    items = page.locator(".item")
    for label, choice, wanted in (("Script", "Hani", "mountain-post"), ("Source", "coast-daily", "Arabic")):
        page.get_by_label(label).select_option(choice)
        expect(items).to_have_text([re.compile(wanted)])
        page.get_by_label(label).select_option("")
    page.get_by_label("Watchlist hits").check()
    expect(items.locator("mark")).to_have_text(["Gullhaven"])
    page.get_by_label("Watchlist hits").uncheck()
    page.get_by_label("Text").fill("LIGHTHOUSE")
    expect(page.get_by_text("Nothing matches yet")).to_be_visible()

    page.get_by_role("button", name="Pause").click()
    send(stage.kafka, {"text": "The lighthouse is lit."})
    expect(page.get_by_text("Paused · 1 new")).to_be_visible()
    assert items.count() == 0
    page.get_by_role("button", name="Resume").click()
    expect(items).to_have_count(1)

    aside(produce, stage.kafka, stage.kafka.documents_topics[0], [b'{"text": '])
    expect(page.locator(".letters")).to_contain_text(re.compile("invalid_json.*Not valid JSON"))
    expect(page.locator("#lag")).to_have_text("0")
    expect(page.locator("#rate")).to_have_text(re.compile(r"\d"))


def test_text_runs_in_its_own_direction_and_language(stage, visit, expect):
    page = visit(stage.console.url)
    for source, direction, lang in (
        ("desert-news", "rtl", "he"),
        ("coast-daily", "rtl", "ar"),
        ("mixed", "rtl", ""),
        ("mountain-post", "ltr", "zh"),
    ):
        summary = page.locator(".item", has_text=source).last.locator(".summary")
        expect(summary).to_have_css("direction", direction)
        expect(summary).to_have_attribute("lang", lang)


def test_tags_and_scripts_show_as_text_in_every_view(stage, visit, expect):
    page = visit(stage.console.link)

    def shows_text(selector):
        expect(page.locator(selector, has_text=TAGS).first).to_be_visible()
        assert page.locator("main :is(img, script, b)").count() == 0
        assert page.title() != "1"

    aside(produce, stage.kafka, stage.kafka.documents_topics[0], [TAGS.encode()])
    shows_text(".summary")
    shows_text(".excerpt")
    page.goto(stage.why(TAGS))
    shows_text(".sentence")
    page.get_by_role("button", name="Mark this document").click()
    start_marking(page, "<b>Bo</b>")
    shows_text(".prose")
    stage.command("model", "publish", "lead", "--note", TAGS)
    page.get_by_role("link", name="Models").click()
    shows_text("td")


def test_the_keyboard_alone_leads_from_the_feed_to_a_finished_extract(stage, visit, expect):
    page = visit(stage.console.link)

    def tab_to(selector):
        expect(page.locator(selector).first).to_be_visible()
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return expect(page.locator(":focus")).to_have_css("outline-style", "solid")
        return pytest.fail(f"Tab never reached {selector}")

    tab_to("[type=search]")
    page.keyboard.type("hi-storage")
    expect(page.locator(".item")).to_have_count(1)
    tab_to(".item h2 a")
    page.keyboard.press("Enter")
    tab_to(".sentence summary")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".sentence").nth(1).locator(".chart")).to_be_visible()
    tab_to(".sentences button")
    page.keyboard.press("Enter")
    tab_to("[autocomplete=name]")
    page.keyboard.type("Kim\n")
    tab_to(".pick")
    for key in ("Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".count")).to_contain_text("within the limits")
    tab_to(".tally button")
    page.keyboard.press("Enter")
    expect(page.locator(".results tbody")).to_contain_text("Kim")


def test_every_view_fits_a_phone_and_follows_its_theme(stage, visit, expect):
    page = visit(stage.console.link, viewport={"width": 340, "height": 700}, color_scheme="dark")
    key = stage.console.post("marking/add", item=stage.console.wait_for_item("ar-library")["item"])["key"]
    other = stage.console.get("models")["built_in"][-1]
    for address, drawn in (
        (f"{stage.console.url}#/feed", ".item"),
        (f"{stage.why(TAGS)}&other={other}", ".score.second"),
        (f"{stage.console.url}#/models", ".chart"),
        (f"{stage.console.url}#/marking?document={key}", ".pick"),
    ):
        page.goto(address)
        if drawn == ".pick":
            start_marking(page, "Lee")
        expect(page.locator(drawn).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 23)")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")
