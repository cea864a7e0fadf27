import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import summarize
from stream_app.messages.dates import read_date, write_date
from tests.fixtures.workers import run_command

TEXT = "The harbour reopened on Monday after the storm, and the first of the ferries left on time."


@pytest.mark.parametrize(
    "published",
    [
        "2026-03-02T08:30:00Z",
        "2026-03-02t08:30:00z",
        " 2026-03-02 08:30 ",
        "2026-03-02T09:30:00+01:00",
        "20260302T083000Z",
        "Mon, 02 Mar 2026 09:30:00 +0100",
        "2 Mar 2026 03:30 EST",
        1772440200,
        1772440200.0,
        1772440200000,
        "1772440200",
        "1772440200000",
    ],
)
def test_every_form_of_a_date_comes_out_in_utc(published):
    assert summarize({"text": TEXT, "published": published})["published"] == "2026-03-02T08:30:00Z"


@pytest.mark.parametrize(
    "published",
    ["yesterday", "02/03/2026", "2026-13-01", "2026", 2026, 0, True, 1e300, 10**400, [1], {}, "9" * 5000],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_date_counts_as_absent(published):
    assert summarize({"text": TEXT, "published": published}) == summarize(TEXT)


@given(st.text() | st.floats() | st.integers() | st.datetimes().map(str))
def test_a_date_that_is_read_can_be_written_and_read_again(value):
    if (seconds := read_date(value)) is not None:
        assert read_date(write_date(seconds)) == pytest.approx(seconds, abs=0.001)


def test_a_url_is_returned_and_any_other_value_is_ignored():
    assert summarize({"text": TEXT, "url": "https://example.org/1"})["url"] == "https://example.org/1"
    assert summarize({"text": TEXT, "url": {"href": 1}}) == summarize(TEXT)


def test_the_language_is_detected_and_left_out_when_unsure():
    message = summarize({"text": TEXT, "lang": "fr"})
    assert (message["language"], message["lang"]) == ("en", "fr")
    assert "language" not in summarize("Velmar 3, Eldon 1.")


def test_summarize_maps_the_fields_and_counts_unreadable_dates(tmp_path):
    file = tmp_path / "documents.jsonl"
    dates = ["2026-03-02", "soon", "", "later"]
    file.write_text("".join(json.dumps({"text": TEXT, "at": at, "link": "x"}) + "\n" for at in dates))
    done = run_command(None, "summarize", str(file), "--field", "published=at", "--field", "url=link")
    messages = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each.get("published") for each in messages] == ["2026-03-02T00:00:00Z", None, None, None]
    assert (done.returncode, messages[0]["url"]) == (0, "x")
    assert '"published" was left out of 2 documents' in done.stderr
