from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.console.highlights import highlight
from stream_app.console.live.feed import PAGE, SUMMARY_CHARS, WINDOW, Feed, Filter
from stream_app.console.live.tail import MAX_BEHIND, Tail
from stream_app.kafka.clients import open_producer
from stream_app.kafka.reader import open_reader
from tests.fixtures.console import summary_record


def records(*values):
    return [
        SimpleNamespace(value=value, partition=0, offset=n, timestamp=n, checksum=None)
        for n, value in enumerate(values)
    ]


def page_after(*values, **wanted):
    feed = Feed()
    cursor = feed.page("", Filter())["cursor"]
    feed.add(records(*values))
    return feed.page(cursor, Filter(**wanted))


def ids(page):
    return [item["id"] for item in page["items"]]


def test_a_cursor_gives_each_item_once_and_newest_first():
    feed = Feed()
    feed.add(records(summary_record("a")))
    first = feed.page("", Filter())
    feed.add(records(summary_record("b"), summary_record(2**70)))
    second = feed.page(first["cursor"], Filter())
    assert (ids(first), ids(second)) == (["a"], [str(2**70), "b"])
    assert ids(feed.page(second["cursor"], Filter())) == []
    assert not Feed().page(second["cursor"], Filter())["continues"]


def test_a_flood_is_sampled_and_keeps_its_watchlist_hits():
    flood = [summary_record(n, watchlist=["pier"] if n == 777 else []) for n in range(2000)]
    page = page_after(*flood)
    assert (len(page["items"]), page["matched"], page["missed"]) == (PAGE, 2000, 0)
    assert "777" in ids(page)
    assert int(ids(page)[-1]) < 100 < 1900 < int(ids(page)[0])


def test_the_window_is_bounded_and_says_what_it_missed():
    page = page_after(*[summary_record(1)] * (WINDOW + 5), summary_record(2, "long " * 10_000))
    assert (page["matched"], page["missed"]) == (WINDOW, 6)
    assert len(page["items"][0]["summary"][0][0]) == SUMMARY_CHARS + 1


def test_filters_hold_together_and_come_before_sampling():
    rare = summary_record("rare", "Мост через ОЛЬХОВКУ", script="Cyrl", source="north", watchlist=["мост"])
    flood = [*(summary_record(n) for n in range(500)), rare, *(summary_record(n) for n in range(500))]
    for wanted in ({"script": "Cyrl"}, {"source": "north"}, {"text": "ольховку мост"}, {"only_hits": True}):
        assert ids(page_after(*flood, **wanted)) == ["rare"]
    assert ids(page_after(*flood, script="Latn", source="north")) == []


@pytest.mark.parametrize(
    ("query", "found", "missed"),
    [
        ("mexico", "Llueve en México.", "Llueve en Mexicali."),
        ("ΝΑΥΑΓΙΟ", "Το ναυάγιο βρέθηκε.", "Το πλοίο βρέθηκε."),
        ("مكتبة", "افتتحت مَكْتَبَةٌ جديدة.", "افتتحت مدرسة جديدة."),
        ('"old pier" open', "The Old Pier is open.", "The old ferry pier is open."),
        ("«Нижний Новгород»", "Снег в Нижнем Новгороде.", "Нижний этаж в Новгороде."),
        ("ferr* & art", "Art on the ferries.", "A party on the ferries."),
    ],
)
def test_the_text_filter_matches_as_a_watchlist_does(query, found, missed):
    assert ids(page_after(summary_record(1, found), summary_record(2, missed), text=query)) == ["1"]


def test_what_is_not_a_summary_is_passed_over():
    junk = (None, b"\xff", b"[]", b"[" * 100_000, b'{"summary": 1}', summary_record("x", keywords=[{}]))
    assert ids(page_after(*junk, summary_record("good"))) == ["good"]


def test_a_hit_is_placed_by_code_points():
    page = page_after(
        summary_record(1, "🚢🚢 at the pier.", matches=[{"term": "pier", "start": 10, "end": 14}])
    )
    assert [text for text, is_hit in page["items"][0]["summary"] if is_hit] == ["pier"]


@given(st.text(max_size=20), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_runs_keep_the_text_and_mark_exactly_the_spans(text, spans):
    letters = [(letter, is_hit) for run, is_hit in highlight(text, 10, spans) for letter in run]
    assert letters == [(letter, any(a <= at < b for a, b in spans)) for at, letter in enumerate(text, 10)]


async def test_a_tail_starts_with_the_latest_records_of_all_partitions_in_order(embedded_kafka):
    topic = embedded_kafka.summaries_topic
    async with open_producer(embedded_kafka) as producer:
        for number in range(1, 31):
            await producer.send(topic, b"%d" % number, partition=number % 2, timestamp_ms=number)
    async with open_reader(embedded_kafka, topic) as reader:
        assert [int(each.value) for each in await Tail(look_back=10).attach(reader)] == list(range(11, 31))


async def test_a_tail_that_falls_behind_skips_ahead_and_counts_it(embedded_kafka):
    topic, count, tail = embedded_kafka.dead_letters_topic, MAX_BEHIND + 500, Tail(look_back=10)
    async with open_reader(embedded_kafka, topic) as reader:
        await tail.attach(reader)
        async with open_producer(embedded_kafka) as producer:
            for number in range(count):
                await producer.send(topic, b"%d" % number)
        await tail.keep_up()
        values = []
        while len(values) < 10:
            values += [int(record.value) for record in await tail.read(wait_ms=100)]
    assert values == list(range(count - 10, count))
    assert (tail.skipped, tail.arrived) == (count - 10, count)
