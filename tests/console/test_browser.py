"""The four views in Chromium, on one worker and one console."""

import json
import re

import pytest

from tests.fixtures.brokers import produce
from tests.fixtures.console import TAGS, aside, send, start_marking, story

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


def test_an_item_shows_its_sentences_their_scores_and_a_second_model(stage, visit, expect):
    page = visit(stage.why("emoji"))
    expect(page.locator(".sentence-text")).to_have_text(
        ["The 🚢🚢 boats left 𠮷 early.", "They reached Gullhaven by noon."]
    )
    expect(page.locator(".sentence mark")).to_have_text(["Gullhaven"])

    page.goto(stage.why("he-water"))
    expect(page.locator("h2.title")).to_have_text(story("he")["title"])
    summary = stage.console.wait_for_item("he-water")["summary"][0][0]
    assert " ".join(page.locator(".chosen").all_inner_texts()) == summary
    assert page.locator(".score .figure").count() == page.locator(".sentence").count() > 5
    other = page.get_by_label("Compare with")
    other.select_option(other.locator("option", has_text="lead@").get_attribute("value"))
    expect(page.locator(".summary-card")).to_have_count(2)
    page.locator(".sentence summary").first.click()
    expect(page.locator(".parts .second")).to_contain_text("Near the start")
    expect(page.locator(".parts .first")).to_contain_text("Word pairs")


def test_a_pasted_document_is_explained_or_refused_with_its_cause(stage, visit, expect):
    page = visit(f"{stage.console.url}#/why")
    page.get_by_label("Document").fill("<p>The pier is open.</p><p>Boats wait.</p>")
    page.get_by_label("Format").select_option("html")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator(".sentence-text")).to_have_text(["The pier is open.", "Boats wait."])
    page.get_by_label("Document").fill("<p></p>")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator("main").get_by_role("alert")).to_contain_text("no text outside its markup")


def test_models_are_shown_activated_with_the_token_and_rolled_back(stage, visit, expect):
    stage.command("model", "route", "script=Grek", "textrank")
    stage.command("model", "canary", "centroid", "--share", "0.25")
    stage.command("model", "shadow", "lead", "--wait")
    send(stage.kafka, {"text": "One sentence is all that there is."})
    page = visit(f"{stage.console.url}#/models")
    for text in ("Takes 25% of the documents", "Agrees on 100% of the chosen sentences", "Greek (Grek)"):
        expect(page.get_by_text(text)).to_be_visible()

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
    stage.command("model", "canary", "--off", "--wait")


def test_two_assessors_and_two_tabs_mark_at_once(stage, visit, expect):
    key = stage.console.post("marking/add", item=stage.console.wait_for_item("en-ferry")["item"])["key"]
    ada, ada_again, bo = pages = [visit(stage.console.link) for _ in range(3)]
    for page, name in zip(pages, ("Ada", "ada", "Bo"), strict=True):
        page.goto(f"{stage.console.url}#/marking?document={key}")
        start_marking(page, name)
        expect(page.locator(".count")).to_have_text("0 words of 25 to 55 · 25 more needed")
    for page, sentence in ((ada, 0), (ada_again, 3), (bo, 1), (bo, 2), (bo, 5)):
        page.locator(".pick").nth(sentence).click()
    expect(ada.locator(".pick[aria-checked=true]")).to_have_count(2)
    for page in (ada, bo):
        expect(page.locator(".count")).to_contain_text("within the limits")
        page.get_by_role("button", name="Finish").click()
    expect(ada.locator(".results tbody tr")).to_have_text([re.compile("Left out")] * 2)
    expect(ada.get_by_role("button", name="Export the corpus")).to_be_disabled()
    ada.get_by_label("Keep those left out").check()
    with ada.expect_download() as download:
        ada.get_by_role("button", name="Export the corpus").click()
    assessors = json.loads(download.value.path().read_bytes())["assessors"]
    assert [each["sentences"] for each in assessors] == [[0, 3], [1, 2, 5]]


def test_a_corpus_file_is_added_and_a_document_removed(stage, visit, expect):
    page = visit(stage.console.link)
    page.get_by_role("link", name="Marking").click()
    start_marking(page, "Max")
    corpus = b'{"title": "Old pier", "text": "The pier is old."}\n{"title": "No text"}\n'
    page.locator("[type=file]").set_input_files({"name": "piers.jsonl", "mimeType": "", "buffer": corpus})
    expect(page.locator(".queue")).to_contain_text('Added 1 document.piers.jsonl, line 2: "text" is missing')
    page.get_by_role("link", name="Old pier").click()
    expect(page.locator(".pick")).to_have_text(["The pier is old."])
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("link", name="Old pier")).to_have_count(0)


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
