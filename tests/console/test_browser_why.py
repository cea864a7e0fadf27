"""Why this summary, in Chromium."""

import pytest

from tests.fixtures.brokers import wait_for
from tests.fixtures.console import send, story

pytestmark = pytest.mark.slow

PAGE = "<!doctype html><html><body><p>The pier is open.</p><p>Boats wait.</p></body></html>"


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


def test_reasons_name_the_query_the_watchlist_and_why_a_sentence_was_left(stage, visit, expect):
    text = story("en")["text"] + " The harbour at Gullhaven is next in line for a charger."
    send(stage.kafka, {"id": "asked", "text": text, "options": {"query": "diesel", "max_words": 90}})
    page = visit(stage.why("asked"))
    expect(page.locator(".query")).to_have_text("Query: diesel")
    expect(page.locator(".sentence mark")).to_have_text(["diesel", "Gullhaven"])
    for word, reason in (
        ("diesel", "Chosen because it matches the queryQuery: diesel"),
        ("Gullhaven", "Chosen because it matches the watchlistWatchlist: Gullhaven"),
        ("trumpet", "Passed over: "),
    ):
        expect(page.locator(".sentence", has_text=word).locator(".reasons")).to_contain_text(reason)
    words = set(page.locator(".reasons bdi").all_inner_texts())
    assert "ferry" in words and not words & {"the", "The", "a", "of"}


def test_a_pasted_page_is_read_as_html_follows_its_edits_and_outlives_a_reload(stage, visit, expect):
    page = visit(f"{stage.console.url}#/why")
    sentences = page.locator(".sentence-text")
    page.get_by_label("Document").fill(PAGE)
    page.get_by_role("button", name="Explain").click()
    expect(sentences).to_have_text(["The pier is open.", "Boats wait."])
    page.get_by_label("Document").fill(edited := "The <html> tag opens a page.")
    expect(page.get_by_text("The form has changed")).to_be_visible()
    page.locator(".pickers select").first.select_option(stage.console.get("models")["built_in"][-1])
    expect(sentences).to_have_text([edited])
    page.reload()
    expect(sentences).to_have_text([edited])
    expect(page.locator(".summary-card")).to_contain_text("textrank@")
    expect(visit(page.url).get_by_text("stays in the tab where it was pasted")).to_be_visible()


def test_a_broken_link_is_named_in_words(stage, visit, expect):
    page = visit(f"{stage.console.url}#/why?item=abc")
    expect(page.locator(".empty")).to_contain_text("This link is not valid")
    assert "[0-9]" not in page.locator("main").inner_text()


def test_an_old_link_does_not_replace_a_good_token_and_a_new_one_does(stage, visit, expect):
    page = visit(f"{stage.console.url}#token=from-an-earlier-start")
    page.wait_for_url("**/#/feed")  # The page moves to its first view, which would undo the next step.
    page.goto(stage.console.link)
    wait_for(lambda: page.evaluate("localStorage.token") == stage.console.token)
    page = visit(stage.console.link)
    page.wait_for_url("**/#/feed")
    page.goto(f"{stage.console.url}#token=from-an-earlier-start")
    expect(page.get_by_text("The token in that link is out of date")).to_be_visible()
    assert page.evaluate("localStorage.token") == stage.console.token
