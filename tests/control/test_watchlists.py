"""Named lists in the control log."""

import json

import pytest

from stream_app.control import watchlists
from stream_app.control.admin import open_control
from stream_app.control.state import KEPT_UPLOADS
from stream_app.errors import UserError
from stream_app.focus.entries import Entry, Term
from stream_app.messages.control import MAX_CONTROL_BYTES
from stream_app.worker.telemetry.metrics import Metrics
from tests.control.test_commands import run
from tests.control.test_state import state_after
from tests.fixtures.brokers import produce
from tests.fixtures.control import caught_up, running_plane, write_control

TABLE = "name,aliases,match,list\nVelmar,Велмар,,acme\nWHO,,case,health\n"


def part(names, number=1, parts=1, upload="u", lists=("acme",)):
    entries = [{"name": name} for name in names]
    return {
        "type": "entries",
        "lists": lists,
        "upload": upload,
        "part": number,
        "parts": parts,
        "entries": entries,
    }


def names(plane):
    return [entry.name for entry in plane.routing.watchlist.entries]


def test_an_upload_takes_effect_with_its_last_part_in_any_order_and_among_others():
    log = [part("b", 2, 2), part("x", 1, 2, upload="other"), part("b", 2, 2), part("a", 1, 2)]
    assert state_after(*log[:-1]).lists == {}
    assert state_after(*log).lists == {"acme": ((3, 2),)}


def test_uploads_that_were_given_up_are_forgotten():
    assert len(state_after(*(part("a", 1, 2, upload=str(n)) for n in range(100))).uploads) == KEPT_UPLOADS


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (part("a", 3, 2), "part must be"),
        (part("a", 1, 2, upload=""), "need an upload"),
        (part("a", lists=[" "]), "list name"),
        (part("a") | {"entries": [{"name": "a", "list": "other"}]}, "not in lists"),
        (part("a") | {"entries": ["a plain term"]}, "not in lists"),
        (part("a") | {"entries": [{"name": "a", "alias": ["b"]}]}, "unknown key"),
    ],
)
def test_a_wrong_message_is_refused(message, cause):
    state = state_after(message)
    assert state.lists == {} and cause in state.refusals[0].reason


async def test_a_list_that_is_half_written_or_unusable_leaves_the_one_before(embedded_kafka):
    metrics = Metrics()
    await write_control(embedded_kafka, part(["Ada"]), {"type": "watchlist", "terms": ["ferry"]})
    async with running_plane(embedded_kafka, metrics=metrics) as plane:
        before = plane.routing.watchlist
        await caught_up(
            plane, await write_control(embedded_kafka, part(["Bo"], 1, 2), part(["***"], upload="v"))
        )
        assert plane.routing.watchlist is before and names(plane) == ["Ada", "ferry"]
        assert [refusal.offset for refusal in plane.status().refusals] == [3]
        await caught_up(plane, await write_control(embedded_kafka, part(["Cy"], 2, 2)))
        assert names(plane) == ["Bo", "Cy", "ferry"]
        assert metrics.registry.get_sample_value("muse_stream_watchlist_hits_total", {"list": "acme"}) == 0
        # A released client knows nothing of named lists, and must not remove them.
        await caught_up(plane, await write_control(embedded_kafka, {"type": "watchlist", "terms": []}))
        assert names(plane) == ["Bo", "Cy"]


async def test_lists_larger_than_a_message_are_set_and_replaced_separately(broker):
    many = [Entry(f"Name {n} {'x' * 100}", list=f"list-{n % 2}") for n in range(9000)]
    assert len(json.dumps([each.name for each in many])) > MAX_CONTROL_BYTES
    async with running_plane(broker) as plane, open_control(broker) as admin:
        await admin.wait(await admin.set_watchlist(many), timeout=120)
        assert set(plane.routing.watchlist.entries) == set(many)
        await admin.wait(await admin.set_watchlist([Entry("Ada", list="list-0")]), timeout=120)
        assert names(plane) == ["Ada", *(each.name for each in many[1::2])]


async def test_plain_terms_that_do_not_fit_in_a_message_stay_plain(embedded_kafka, monkeypatch):
    monkeypatch.setattr(watchlists, "MAX_CONTROL_BYTES", 50)
    monkeypatch.setattr(watchlists, "PART_BYTES", 25)
    terms = [f"term {n}" for n in range(10)]
    async with open_control(embedded_kafka) as admin:
        assert "part 5 of 5" in (await admin.set_watchlist(terms)).description
        assert await admin.entries() == list(map(Term, terms))


def test_lists_from_the_command_line(embedded_kafka, tmp_path):
    def watchlist(*arguments):
        return run(embedded_kafka, "watchlist", *arguments)

    (table := tmp_path / "table.csv").write_text(TABLE, encoding="utf-8")
    (plain := tmp_path / "plain.txt").write_text("Ada\n")
    watchlist("set", table)
    watchlist("set", plain, "--list", "health", "--focus")
    header = "name,aliases,exclude,with,match,list,focus"
    assert watchlist("show") == [header, "Velmar,Велмар,,,forms,acme,", "Ada,,,,forms,health,yes"]
    watchlist("clear", "--list", "acme")
    assert watchlist("show") == watchlist("show", "--list", "health") == [header, "Ada,,,,forms,health,yes"]
    with pytest.raises(UserError, match="no list 'acme'"):
        watchlist("show", "--list", "acme")
    watchlist("clear")
    assert watchlist("show") == []


def test_a_file_is_tried_and_aliases_are_suggested_on_the_latest_documents(embedded_kafka, tmp_path):
    kafka = embedded_kafka
    texts = ["Velmar is old news.", "Они живут в Велмаре.", "Η Βέλμαρ είναι εδώ."]
    values = [json.dumps({"id": n, "text": text}).encode() for n, text in enumerate(texts)]
    produce(kafka, kafka.documents_topics[0], [*values, b"junk"], partition=0)
    (table := tmp_path / "table.csv").write_text(TABLE, encoding="utf-8")
    assert run(kafka, "watchlist", "test", table, "--recent", 3) == [
        "Velmar (acme): 1 document",
        "  Велмаре: 1 hit",
        "    1: Они живут в [Велмаре].",
        "No hit: WHO (health)",
        "1 of 2 documents had a hit.",
    ]
    run(kafka, "watchlist", "set", table)
    assert run(kafka, "watchlist", "suggest", "--csv")[1] == "Velmar,Велмар|Βέλμαρ,,,forms,acme,"
