import gc
import threading
import weakref

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import NewTopic, RecordsToDelete

from stream_app.control.admin import open_control
from stream_app.control.topic_check import topic_faults
from stream_app.errors import ModelError
from stream_app.kafka.clients import open_admin, open_producer
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.models.model_file import BUILT_IN, ModelFile
from stream_app.worker.telemetry.metrics import Metrics
from tests.fixtures.control import (
    as_value,
    caught_up,
    id_of,
    publication,
    running_plane,
    until,
    write_control,
)
from tests.fixtures.topics import delete_topic, recreate_topic, topic_exists


@pytest.fixture
def builds(monkeypatch):
    """The models built, as weak references. One named `parser...` needs an extra that is missing."""
    built, build = [], ModelFile.build

    def record(file, parser=None):
        if file.name.startswith("parser"):
            raise ModelError("the english extra is not installed")
        model = build(file, parser)
        if file.name not in BUILT_IN:
            assert threading.current_thread() is not threading.main_thread()
            built.append((file.name, weakref.ref(model)))
        return model

    monkeypatch.setattr(ModelFile, "build", record)
    return built


def without_name(plane):
    return plane.status().model_dump(exclude={"worker"})


def value(metrics, name, **labels):
    return metrics.registry.get_sample_value(f"muse_stream_{name}", labels)


async def test_a_new_model_is_swapped_in_and_junk_leaves_it_running(broker):
    metrics = Metrics()
    async with running_plane(broker, metrics=metrics) as plane:
        before = plane.routing
        await caught_up(plane, await write_control(broker, publication("a"), b"\xff", None))
        assert (before.default.name, plane.routing.default.name) == ("lead", "a")
        assert [refusal.offset for refusal in plane.status().refusals] == [1, 2]
    assert (value(metrics, "model_swaps_total"), value(metrics, "control_refusals_total")) == (1, 2)
    assert value(metrics, "model_info", model=id_of("a"), role="default") == 1
    assert value(metrics, "model_info", model=before.default.id, role="default") is None
    assert value(metrics, "control_problems") == 0


async def test_a_late_worker_reaches_the_same_state_and_builds_only_what_is_in_use(broker, builds):
    log = [
        *(message for number in range(30) for message in (publication(f"m{number}"), b"junk")),
        {"type": "rollback", "to": id_of("m20")},
        {"type": "route", "by": "script", "value": "Hebr", "model": id_of("m1")},
        {"type": "canary", "model": id_of("m2"), "share": 0.25},
        {"type": "shadow", "model": id_of("m1")},
        {"type": "watchlist", "terms": ["Ada Quill"]},
        {"type": "watchlist", "terms": ["Port Vessel", "נמל"]},
        {"type": "activate", "model": "unknown@00000000"},
    ]
    async with running_plane(broker) as early:
        await caught_up(early, await write_control(broker, *log))
        builds.clear()
        metrics = Metrics()
        async with running_plane(broker, "w2", initial="textrank", metrics=metrics) as late:
            assert without_name(late) == without_name(early)
            assert (late.status().model, late.status().watchlist_terms) == (id_of("m20"), 2)
    assert sorted(name for name, _ in builds) == ["m1", "m2", "m20"]
    assert value(metrics, "control_refusals_total") == 0


async def test_a_model_that_goes_out_of_use_is_freed_and_fetched_again_when_needed(broker, builds):
    async with running_plane(broker) as plane:
        for name in "abc":
            await caught_up(plane, await write_control(broker, publication(name)))
        gc.collect()
        assert [name for name, model in builds if model()] == ["c"]
        await caught_up(plane, await write_control(broker, {"type": "activate", "model": id_of("a")}))
        assert plane.routing.default.name == "a"
        await caught_up(plane, await write_control(broker, {"type": "rollback", "to": None}))
        assert plane.routing.default.name == "lead"


async def test_a_worker_that_cannot_build_a_model_keeps_the_old_one_and_says_why(embedded_kafka, builds):
    kafka, metrics = embedded_kafka, Metrics()
    routes = [
        {"type": "route", "by": "lang", "value": "en", "model": id_of(name)} for name in ("a", "parser")
    ]
    async with running_plane(kafka, metrics=metrics) as plane:
        log = [publication("a"), publication("parser"), *routes, {"type": "canary", "model": id_of("parser")}]
        await caught_up(plane, await write_control(kafka, *log))
        assert plane.routing.roles() == {(id_of("a"), "default"), (id_of("a"), "route")}
        (refusal,) = plane.status().refusals
        assert refusal.offset == 1 and "english extra" in refusal.reason
        assert (value(metrics, "control_refusals_total"), value(metrics, "control_problems")) == (1, 1)
        async with running_plane(kafka, "w2") as late:
            assert without_name(late) == without_name(plane)
        undo = [{"type": "rollback", "to": id_of("a")}, routes[0], {"type": "canary", "model": None}]
        await caught_up(plane, await write_control(kafka, *undo))
        assert (plane.status().refusals, value(metrics, "control_problems")) == ([], 0)


async def test_a_watchlist_that_cannot_be_used_leaves_the_one_before(embedded_kafka):
    lists = [{"type": "watchlist", "terms": terms} for terms in (["Ada", "Quill"], [" "])]
    await write_control(embedded_kafka, *lists)
    async with running_plane(embedded_kafka) as plane, open_control(embedded_kafka) as admin:
        assert list(plane.routing.watchlist.entries) == await admin.entries()
        assert [term.name for term in await admin.entries()] == ["Ada", "Quill"]
        assert [refusal.offset for refusal in plane.status().refusals] == [1]
        await caught_up(plane, await write_control(embedded_kafka, {"type": "watchlist", "terms": []}))
        assert plane.routing.watchlist is None


async def test_shadow_agreement_is_reported_and_starts_again_when_the_models_change(embedded_kafka):
    kafka, metrics = embedded_kafka, Metrics()
    await write_control(kafka, publication("a", activate=False), {"type": "shadow", "model": id_of("a")})
    async with running_plane(kafka, metrics=metrics) as plane:
        plane.routing.usage.count_comparison(1.0)
        plane.routing.usage.count_comparison(0.5)
        await caught_up(plane, await write_control(kafka, publication("b", activate=False)))
        assert (plane.status().shadow.documents, plane.status().shadow.agreement) == (2, 0.75)
        assert value(metrics, "shadow_agreement_sum") == 1.5
        await caught_up(plane, await write_control(kafka, publication("c")))
        assert plane.status().shadow.documents == 0


async def test_records_that_the_embedded_broker_dropped_are_reported(embedded_kafka):
    kafka = embedded_kafka
    async with running_plane(kafka) as early:
        await caught_up(early, await write_control(kafka, publication("a"), publication("b")))
        for _ in range(7):
            await caught_up(early, await write_control(kafka, b" " * 900_000))
        await caught_up(early, await write_control(kafka, publication("c")))
        await caught_up(early, await write_control(kafka, {"type": "activate", "model": id_of("a")}))
        assert early.routing.default.name == "c"
        assert "gone from the broker" in early.status().refusals[0].reason
        async with running_plane(kafka, "w2") as late:
            assert "dropped offsets 0 to" in late.status().warnings[0]


def test_each_fault_of_the_topic_is_named_with_its_fix():
    assert topic_faults("c", 1, {"cleanup.policy": "delete", "retention.ms": "-1"}) == []
    assert topic_faults("c", 1, {}) == []
    (fault,) = topic_faults("c", 1, {"cleanup.policy": "compact,delete"})
    assert "--topic c --add-config cleanup.policy=delete" in fault


@pytest.mark.slow
async def test_a_badly_made_control_topic_is_named_at_start(apache_kafka, caplog):
    kafka = KafkaSettings(
        apache_kafka.broker, apache_kafka.prefix, control_topic=f"{apache_kafka.prefix}.bad"
    )
    config = {"cleanup.policy": "compact", "retention.ms": "60000", "retention.bytes": "1000000"}
    async with open_admin(kafka) as admin:
        await admin.create_topics([NewTopic(kafka.control_topic, 3, 1, topic_configs=config)])
    await ensure_topics(kafka)
    async with running_plane(kafka) as plane:
        assert len(plane.status().warnings) == 4
    for named in ("3 partitions", "cleanup.policy=compact", "retention.ms=60000", "retention.bytes=1000000"):
        assert named in caplog.text


@pytest.mark.slow
async def test_transactions_are_no_gap_and_deleted_records_are_one(apache_kafka):
    kafka = apache_kafka
    async with open_producer(kafka, transactional_id=kafka.prefix) as producer:
        for name, end in (("a", producer.commit_transaction), ("b", producer.abort_transaction)):
            await producer.begin_transaction()
            await producer.send_and_wait(kafka.control_topic, as_value(publication(name)))
            await end()
    async with running_plane(kafka) as plane:
        await caught_up(plane, 3)
        assert (plane.routing.default.name, plane.status().warnings) == ("a", [])
    async with open_admin(kafka) as admin:
        await admin.delete_records({TopicPartition(kafka.control_topic, 0): RecordsToDelete(2)})
    async with running_plane(kafka) as plane:
        assert "dropped offsets 0 to 1" in plane.status().warnings[0]


@pytest.mark.slow
async def test_a_deleted_control_topic_changes_nothing_until_a_new_one_has_a_message(apache_kafka):
    kafka, metrics = apache_kafka, Metrics()
    await write_control(kafka, publication("a"), {"type": "watchlist", "terms": ["ferry"]})

    async def keeps_running_and_reports(problem):
        await until(lambda: any(problem in warning for warning in plane.status().warnings))
        assert plane.routing.default.name == "a" and plane.routing.watchlist
        assert metrics.registry.get_sample_value("muse_stream_control_problems") == 1

    async with running_plane(kafka, metrics=metrics) as plane:
        await delete_topic(kafka, kafka.control_topic)
        await keeps_running_and_reports("does not exist")
        assert not await topic_exists(kafka, kafka.control_topic)
        await ensure_topics(kafka)
        await keeps_running_and_reports("was deleted and created again")
        await write_control(kafka, publication("d"))
        await until(lambda: plane.routing.default.name == "d")
        assert plane.status().control_offset == 0


@pytest.mark.slow
async def test_a_recreated_control_topic_is_read_whole_even_if_it_is_longer(apache_kafka):
    kafka = apache_kafka
    await write_control(kafka, publication("a"))
    async with open_control(kafka) as admin:
        assert len((await admin.state()).published) == 1
        await recreate_topic(kafka, kafka.control_topic)
        await write_control(kafka, publication("b"), publication("c"))
        assert list((await admin.state()).published) == [id_of("b"), id_of("c")]
