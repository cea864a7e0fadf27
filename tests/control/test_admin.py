import time

import pytest

from stream_app.control import fleet, loader
from stream_app.control.admin import open_control
from stream_app.errors import UserError
from stream_app.focus.entries import Term
from stream_app.kafka.clients import open_producer
from stream_app.kafka.reader import TopicReader
from stream_app.messages.status import WorkerStatus
from stream_app.models.model_file import read_model_file
from tests.fixtures.control import id_of, model_file, publication, running_plane, write_control


async def test_every_change_reaches_the_workers_and_the_history(broker):
    a, b = id_of("a"), id_of("b")
    async with open_control(broker) as admin, running_plane(broker), running_plane(broker, "w2") as plane:
        await admin.publish(model_file("a"), activate=True, note="first")
        await admin.publish(model_file("b"))
        await admin.activate("b")
        await admin.rollback()
        await admin.route("script", "Hebr", b)
        await admin.canary("b", 0.1)
        await write_control(broker, b"junk")
        await admin.shadow("b")
        assert await admin.wait(await admin.set_watchlist(["Ada"]), timeout=120) == ["w1", "w2"]
        assert plane.routing.roles() == {(a, "default"), (b, "route"), (b, "canary"), (b, "shadow")}
        assert (await admin.workers())[1] == plane.status()
        assert await admin.entries() == [Term("Ada")]
        assert await admin.model_file("a") == model_file("a")
        history = await admin.history()
        assert [entry.change for entry in history] == [
            *(f"publish and activate {a}", f"publish {b}", f"activate {b}", f"roll back to {a}"),
            *(f"route script=Hebr to {b}", f"canary {b} on 10%", None, f"shadow {b}"),
            "set the watchlist, terms: 1",
        ]
        assert history[0].note == "first" and "not JSON" in history[6].refused
        await admin.route("script", "hebr", None)
        await admin.canary(None)
        await admin.shadow(None)
        await admin.wait(await admin.rollback(), timeout=120)
        assert plane.routing.roles() == {(read_model_file("lead").id, "default")}
        assert len(await admin.history()) == 13


async def test_a_built_in_model_is_copied_into_the_log_once(embedded_kafka):
    textrank = read_model_file("textrank").id
    async with open_control(embedded_kafka) as admin:
        await admin.activate("textrank")
        await admin.route("lang", "he", "textrank")
        assert (await admin.state()).published == {textrank: 0}
        await admin.shadow(read_model_file("lead").id)
        assert len((await admin.state()).published) == 2


async def test_a_mistake_is_refused_before_anything_is_written(embedded_kafka):
    twins = [publication("twin", activate=False, POS_L=weight) for weight in (1, 2)]
    await write_control(embedded_kafka, *twins)
    async with open_control(embedded_kafka) as admin:
        for mistake, cause in (
            (lambda: admin.activate("absent"), "no model 'absent'"),
            (lambda: admin.activate("lead@00000000"), "no model"),
            (lambda: admin.activate("twin"), f"give an id: {id_of('twin')}"),
            (admin.rollback, "no activation"),
            (lambda: admin.route("script", "Hebrew", "lead"), "ISO 15924"),
            (lambda: admin.route("script", "Hebw", "lead"), "no document"),
            (lambda: admin.route("lang", "he", None), "no such route"),
            (lambda: admin.canary("lead", 10), "share"),
            (lambda: admin.canary(None), "no such canary"),
            (lambda: admin.activate("lead", note="\udcff"), "note"),
            (lambda: admin.set_watchlist(["name", "***"]), "needs a letter"),
            (lambda: admin.clear_watchlist(["acme"]), "no list 'acme'"),
        ):
            with pytest.raises(UserError, match=cause):
                await mistake()
        assert len(await admin.history()) == 2


async def test_waiting_fails_when_no_worker_is_live(broker):
    async with running_plane(broker):
        pass
    async with open_control(broker) as admin:
        assert await admin.workers() == []
        with pytest.raises(UserError, match="no worker is live"):
            await admin.wait(await admin.activate("lead"))


async def test_waiting_fails_when_a_live_worker_does_not_switch(embedded_kafka, monkeypatch):
    monkeypatch.setattr(fleet, "SILENCE_SECONDS", 600)
    async with open_control(embedded_kafka) as admin, running_plane(embedded_kafka, "stuck", follow=False):
        with pytest.raises(UserError, match="1 of 1 workers did not switch: stuck has not answered"):
            await admin.wait(await admin.activate("lead"), timeout=0.1)


async def test_waiting_fails_when_a_worker_refuses_a_model_published_earlier(embedded_kafka, monkeypatch):
    async with open_control(embedded_kafka) as admin, running_plane(embedded_kafka):
        monkeypatch.setattr(loader, "warm_up", lambda *_: 1 / 0)
        assert await admin.wait(await admin.publish(model_file("a")), timeout=120) == ["w1"]
        with pytest.raises(UserError, match=r"w1 refused it \(cannot run a@.*ZeroDivisionError"):
            await admin.wait(await admin.activate("a"), timeout=120)


async def test_finding_the_live_workers_skips_junk_and_reads_only_the_end(embedded_kafka, monkeypatch):
    monkeypatch.setattr(fleet, "SILENCE_SECONDS", 600)
    monkeypatch.setattr(fleet, "FIRST_PAGE", 8)
    now = int(time.time() * 1000)
    reports = [("dead", now - 3_600_000)] * 500 + [("quiet", now)] + [("busy", now)] * 30
    async with open_producer(embedded_kafka) as producer:
        for name, timestamp in reports:
            value = WorkerStatus(worker=name, control_offset=-1, model="m").model_dump_json().encode()
            await producer.send(embedded_kafka.status_topic, value, timestamp_ms=timestamp)
        for junk in (b"\xff", b"{}", b"[" * 5000, None):
            await producer.send(embedded_kafka.status_topic, junk, key=b"busy")
    starts, between = [], TopicReader.between
    monkeypatch.setattr(TopicReader, "between", lambda self, a, b: starts.append(a) or between(self, a, b))
    async with open_control(embedded_kafka) as admin:
        assert [status.worker for status in await admin.workers()] == ["busy", "quiet"]
    assert min(starts) > 400
