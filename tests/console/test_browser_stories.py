"""Stories and watchlists in Chromium, on one worker and one console."""

import re
from urllib.parse import unquote

import pytest

from tests.fixtures.brokers import wait_for
from tests.fixtures.console import PHONE, TAGS, open_stage, send
from tests.fixtures.stories import BANK, HEBREW, LATER_TOLL, RUSSIAN, TOLL, reprint
from tests.fixtures.workers import run_command

pytestmark = pytest.mark.slow

MARKUP = {
    "id": TAGS,
    "title": TAGS,
    "source": TAGS,
    "url": "javascript:alert(1)",
    "text": f"See {TAGS} here.",
}


@pytest.fixture(scope="module")
def newsroom(tmp_path_factory):
    with open_stage(tmp_path_factory.mktemp("newsroom"), "--stories") as stage:
        assert stage.console.post("watchlists/save", after={"name": "Velmar", "list": "acme"}) == {
            "workers": 1
        }
        for document in (TOLL, reprint(TOLL), BANK, HEBREW, MARKUP):
            tell(stage, document)
        wait_for(lambda: stage.console.get("stories").get("total") == 4)
        yield stage


def tell(stage, document):
    """One at a time, because documents in different partitions may be read in any order."""
    send(stage.kafka, document)
    stage.console.wait_for_item(document["id"])


def test_top_stories_open_first_update_in_place_and_lead_to_a_timeline(newsroom, visit, expect):
    page = visit(newsroom.console.link)
    expect(page).to_have_url(re.compile("#/stories$"))
    cards = page.locator(".story-card")
    expect(cards.locator("strong bdi")).to_have_text([TAGS])  # The others were published long ago.
    page.get_by_label("Period").select_option("all")
    expect(cards).to_have_count(4)
    expect(cards.filter(has_text=HEBREW["source"]).locator("h2")).to_have_css("direction", "rtl")
    storm = cards.filter(has_text="Coast Wire")
    expect(storm.locator("figcaption")).to_have_text("1 report1 copy")
    card = storm.element_handle()
    for document in (
        LATER_TOLL,
        {**RUSSIAN, "text": f"{RUSSIAN['text']} Storm Brenna, Port Eldon, Ilse Varga."},
    ):
        tell(newsroom, document)
    expect(storm.locator(".facts")).to_contain_text("Coast Wire, Eldon CourierEnglish, Russian")
    assert "31" in card.inner_text()

    storm.get_by_role("link").click()
    reports = page.locator(".timeline > li")
    expect(reports.locator("h3")).to_have_text([each["title"] for each in (TOLL, LATER_TOLL, RUSSIAN)])
    added = reports.nth(1).locator(".added a")
    expect(added.first).to_contain_text("rose to 31")
    assert "two schools" not in reports.nth(1).inner_text()
    assert (
        unquote(added.first.get_attribute("href"))
        == f"{LATER_TOLL['url']}#:~:text={added.first.inner_text()}"
    )
    cited = page.locator(".story-card .sourced", has_text="rose to 31")
    assert cited.get_attribute("href").startswith(LATER_TOLL["url"])
    expect(reports.first.get_by_text("Bugle")).to_be_hidden()
    reports.first.get_by_text("1 copy").click()
    reports.first.get_by_role("link", name="Bugle").click()
    expect(page.locator(".why h2.title")).to_have_text("From the wires")

    page.goto(f"{newsroom.console.url}#/story?id=none")
    expect(page.get_by_text("This story is gone")).to_be_visible()


def test_a_brief_for_a_watch_entry_is_previewed_and_saved_as_the_command_writes_it(newsroom, visit, expect):
    page = visit(f"{newsroom.console.url}#/stories?since=all")
    page.get_by_label("Watchlist").select_option("Velmar")
    expect(page.locator(".story-card h2")).to_have_text([BANK["title"]])
    page.get_by_role("link", name="Write a brief").click()
    page.get_by_label("Title").fill("For Acme")
    expect(page.locator(".paper :is(h2, h3)")).to_have_text(["For Acme", f"1. {BANK['title']}"])
    saved = {}
    for name in ("HTML", "Markdown"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {name}").click()
        saved[name] = download.value.path().read_text("utf-8")
    flags = ("--watch", "Velmar", "--title", "For Acme", "--max-words", 55)
    assert saved["Markdown"] == run_command(newsroom.kafka, "digest", *flags).stdout
    assert saved["HTML"].startswith("<!doctype html>")
    assert page.locator(".paper h3 + p").inner_text().strip() in saved["HTML"]


def test_an_entry_is_tried_saved_counted_changed_and_removed(newsroom, visit, expect):
    def stored():
        return [each["entry"] for each in newsroom.console.get("watchlists", list="port")["entries"]]

    tell(newsroom, {"id": "town", "text": "Boats left Kestrava at dawn."})
    tell(newsroom, {"id": "street", "text": "A shop opened on Kestrava Street."})
    tell(newsroom, {"id": "cyrillic", "text": "Вчера город Кестрава встретил первый паром."})
    page = visit(newsroom.console.link)
    page.get_by_role("link", name="Watchlists").click()
    page.get_by_role("button", name="Add an entry").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("List", exact=True).fill("port")
    dialog.get_by_label("Name").fill("Kestrava")
    expect(dialog.locator(".trial mark")).to_have_text(["Kestrava"] * 2)
    assert stored() == []
    dialog.get_by_role("button", name="Save").click()
    expect(page.locator("#toast")).to_have_text("Saved, and in use on 1 worker.")
    entry = page.locator(".entry", has_text="Kestrava")
    tell(newsroom, {"id": "hit", "text": "The mayor of Kestrava resigned."})
    expect(entry.locator(".hits")).to_have_text("1 hit")

    page.get_by_role("button", name="Edit Kestrava").click()
    dialog.get_by_label("Not inside").fill("Kestrava Street")
    expect(dialog.locator(".lost")).to_contain_text("No longer hit: 1 document")
    expect(dialog.locator(".lost .context")).to_have_text("A shop opened on Kestrava Street.")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    expect(entry).to_contain_text("Not inside Kestrava Street")
    page.locator("main").get_by_role("button", name="Suggest aliases").click()
    page.get_by_role("button", name="Accept Кестрава").click()
    expect(entry).to_contain_text("Also Кестрава")
    assert stored() == [
        {"name": "Kestrava", "aliases": ["Кестрава"], "exclude": ["Kestrava Street"], "list": "port"}
    ]

    page.get_by_role("button", name="Remove Kestrava").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.locator(".entry-name a")).to_have_text(["Velmar"])


def test_the_views_fit_a_phone_and_show_markup_as_text(newsroom, visit, expect):
    console = newsroom.console
    console.post("watchlists/save", after={"name": TAGS, "list": "<b>list</b>"})
    story = wait_for(
        lambda: [each for each in console.get("stories")["stories"] if each["sources"] == [TAGS]]
    )[0]
    page = visit(console.url, **PHONE)
    for address, drawn in (
        ("stories", ".story-card"),
        (f"story?id={story['story']}", ".timeline"),
        ("brief", ".paper"),
        ("watchlists", ".entry"),
    ):
        page.goto(f"{console.url}#/{address}")
        expect(page.locator(drawn, has_text=TAGS)).to_be_visible()
        assert page.locator("main :is(img, script, b, [href^=javascript])").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    console.post("watchlists/save", before={"name": TAGS, "list": "<b>list</b>"})
