import pytest

from stream_app.console.errors import Outdated
from stream_app.console.live.hits import HitHistory
from stream_app.console.live.summaries import SummaryRecord
from stream_app.console.time_bins import TimeBins
from stream_app.console.watchlists.editing import replace_entry
from stream_app.console.watchlists.listing import PAGE, Selection, list_entries
from stream_app.control.admin import open_control
from stream_app.errors import UserError
from stream_app.focus.entries import Entry, Term
from tests.fixtures.console import summary_record


async def test_an_edit_changes_one_entry_and_is_refused_from_an_outdated_page(embedded_kafka):
    pier, tarn, velmar = Term("pier"), Term("Tarn"), Entry("Velmar", list="acme")
    async with open_control(embedded_kafka) as admin:
        await admin.set_watchlist([pier, tarn, velmar])
        await replace_entry(admin, pier, jetty := Entry("pier", ["jetty"]))
        assert await admin.entries() == [velmar, jetty, tarn]
        with pytest.raises(Outdated, match="someone has changed or removed 'pier'"):
            await replace_entry(admin, pier, Entry("pier", ["quay"]))
        with pytest.raises(UserError, match="already has an entry named 'Tarn'"):
            await replace_entry(admin, None, Entry("Tarn"))
        await replace_entry(admin, velmar, Entry("Velmar"))
        assert await admin.entries() == [Entry("Velmar"), jetty, tarn]
        for entry in await admin.entries():
            await replace_entry(admin, entry, None)
        assert await admin.entries() == []


def test_entries_are_paged_found_and_counted_within_their_list():
    entries = [*(Entry(f"name {n}") for n in range(PAGE)), Entry("name 7", ["Other"], list="acme")]
    history, bins = HitHistory(), TimeBins(start=100, step=10, size=3)
    for time in (99, 100, 125, 126):
        record = summary_record(time, watchlist=["name 7"], lists=["acme"])
        history.add(time, SummaryRecord.model_validate_json(record))

    def rows(**fields):
        return list_entries(entries, Selection("", "", False, 0)._replace(**fields), history, bins)["entries"]

    hit = {"entry": {"name": "name 7", "aliases": ["Other"], "list": "acme"}, "hits": [1, 0, 2]}
    assert [each["hits"] for each in rows()] == [[0, 0, 0]] * PAGE
    assert rows(start=PAGE) == rows(start=9 * PAGE) == rows(text="OTHER") == rows(list="acme") == [hit]
    assert rows(most_hit_first=True)[0] == hit
