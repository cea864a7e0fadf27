"""Marking in Chromium. Each test has a console and marks of its own."""

import json
import re

import pytest

from tests.fixtures.console import start_marking, story

pytestmark = pytest.mark.slow

CHOSEN = ".pick[aria-checked=true]"


@pytest.fixture
def console_with(embedded_kafka, start_console, tmp_path):
    def start(*documents):
        (corpus := tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, documents)))
        return start_console(embedded_kafka, "--corpus", corpus, "--extract-words", "5-55")

    return start


@pytest.fixture
def marking(visit):
    def open_page(console, name):
        page = visit(console.link)
        page.get_by_role("link", name="Marking").click()
        start_marking(page, name)
        return page

    return open_page


def test_assessors_mark_at_once_and_only_the_careless_one_is_left_out(console_with, marking, expect):
    def exported():
        with ada.expect_download() as download:
            ada.get_by_role("button", name="Export the corpus").click()
        assessors = json.loads(download.value.path().read_bytes())["assessors"]
        return {each["name"]: each["sentences"] for each in assessors}

    console = console_with(story("en"))
    ada, ada_again, bo, cy = (marking(console, name) for name in ("Ada", "ada", "Bo", "Cy"))
    for page, sentence in ((ada, 0), (ada_again, 3), (bo, 0), (bo, 4), (cy, 2), (cy, 5)):
        with page.expect_response(re.compile("choose")):
            page.locator(".pick").nth(sentence).click()
    expect(ada.locator(CHOSEN)).to_have_count(2)
    for page in (bo, cy, ada):
        page.get_by_role("button", name="Finish").click()
        expect(page.get_by_text("All done")).to_be_visible()
    verdicts = ada.locator("td[data-column=Export]")
    expect(verdicts).to_have_text(["Kept", "Kept", "Left out"])
    assert exported() == {"Ada": [0, 3], "Bo": [0, 4]}

    ada.get_by_label("Keep or drop Bo").select_option("Drop")
    expect(verdicts.nth(1)).to_have_text("Left out")
    for name in ("Cy", "Ada"):
        with ada.expect_response(re.compile("decide")):
            ada.get_by_label(f"Keep or drop {name}").select_option("Keep")
    expect(verdicts).to_have_text(["Kept", "Left out", "Kept"])
    ada.get_by_label("Rename Ada").click()
    ada.get_by_label("New name").fill("Ada Quill")
    ada.keyboard.press("Enter")
    expect(ada.get_by_text("Marking as Ada Quill")).to_be_visible()
    assert exported() == {"Ada Quill": [0, 3], "Cy": [2, 5]}


def test_a_double_click_on_finish_and_selecting_text_change_no_mark(console_with, marking, expect):
    def drag_over(sentence):
        box = sentence.evaluate("element => element.getClientRects()[0].toJSON()")
        page.mouse.move(box["left"] + 20, box["top"] + 8)
        page.mouse.down()
        page.mouse.move(box["left"] + 70, box["top"] + 8, steps=3)
        page.mouse.up()
        assert page.evaluate("getSelection().toString()")

    texts = [
        " ".join(f"The {boat} number {n} left the harbour." for n in range(300)) for boat in ("ferry", "tug")
    ]
    console = console_with(*({"text": text} for text in texts))
    page, keys = marking(console, "Ada"), console.get("marking/queue", assessor="Ada")["open"]["documents"]
    picks = page.locator(".pick")
    picks.first.dblclick(position={"x": 10, "y": 8})
    drag_over(picks.nth(1))
    picks.last.click()
    expect(page.locator(CHOSEN)).to_have_text(["The ferry number 299 left the harbour."])

    page.get_by_role("button", name="Finish").click()
    expect(picks.first).to_contain_text("tug")
    # The second half of the double click arrives when a sentence is under the pointer.
    picks.nth(5).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    page.get_by_role("link", name="The ferry number 0").click()
    expect(page.locator(".count")).to_contain_text("finished")
    drag_over(picks.first)
    picks.nth(1).click()
    sheets = [console.get("marking/sheet", key=each["key"], assessor="Ada") for each in keys]
    assert [(each["chosen"], each["finished"]) for each in sheets] == [([299], True), ([], False)]
    page.get_by_role("button", name="Edit").click()
    expect(page.get_by_role("button", name="Finish")).to_be_visible()
    expect(picks.nth(1)).to_have_attribute("aria-readonly", "false")
    picks.nth(1).click()
    expect(page.locator(CHOSEN)).to_have_count(2)


def test_files_are_read_with_the_page_s_options_listed_in_pages_and_removed_with_an_undo(
    console_with, marking, expect
):
    def upload(name, content):
        page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})

    page = marking(console_with(*({"text": f"Boat {n} has sailed."} for n in range(1, 101))), "Max")
    queue = page.locator(".queue")
    upload("piers.jsonl", b'{"title": "Old pier", "text": "The pier is old."}\n{"title": "No text"}\n')
    expect(queue).to_contain_text('Added 1 document.piers.jsonl, line 2: "text" is missing')
    upload("cafes.csv", "body\nThe café is open.\n".encode("cp1252"))
    for label, value in (("Text field", "body"), ("Encoding", "cp1252")):
        expect(queue.locator(".notice")).to_contain_text(f"under “{label}”")
        page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Read the file again").click()

    expect(queue).to_contain_text("To do · 102Previous1 to 100 of 102Next")
    page.get_by_role("button", name="Next").click()
    expect(queue.locator("li")).to_have_text(["Old pier", "The café is open."])
    page.get_by_role("link", name="Old pier").click()
    page.reload()
    expect(queue).to_contain_text("101 to 102")
    expect(page.locator(".pick")).to_have_text(["The pier is old."])

    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove for everyone").click()
    expect(queue.locator("h3")).to_have_text(["To do · 101", "Removed · 1"])
    page.get_by_role("button", name="Restore").click()
    expect(queue.locator("h3")).to_have_text(["To do · 102"])
