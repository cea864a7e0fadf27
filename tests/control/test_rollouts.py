"""Real workers under load."""

import asyncio
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from stream_app.cli.demo.stories import load_stories
from stream_app.control.admin import open_control
from stream_app.control.routing import canary_position
from stream_app.kafka.clients import open_producer
from stream_app.messages.document import Document
from stream_app.messages.summary import encode
from stream_app.pipeline import Pipeline
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.control import as_value, model, model_file, write_control
from tests.fixtures.workers import run_command

STORIES = load_stories()
FEATURES = ("POS_L", "POS_F", "LEN_W", "TF", "COV")


def document(number):
    return {**STORIES[number % len(STORIES)], "id": number, "options": {"max_sentences": 2}}


def statuses(kafka):
    return [json.loads(line) for line in run_command(kafka, "model", "status").stdout.splitlines()]


def test_routes_canary_shadow_and_watchlist_show_in_the_output(broker, start_worker):
    async def roll_out():
        async with open_control(broker) as admin:
            await admin.publish(model_file("last"))
            await admin.route("script", "Hebr", "textrank")
            await admin.canary("last", 0.5)
            await admin.shadow("last")
            await admin.wait(await admin.set_watchlist(["Ada Quill"]), timeout=120)

    async def shadow():
        async with open_control(broker) as admin:
            return (await admin.workers())[0].shadow

    start_worker(broker, "--model", "lead")
    asyncio.run(roll_out())
    documents = [*map(document, range(40)), {"id": 40, "text": "The ferry left. Ada Quill was on it."}]
    produce(broker, broker.documents_topics[0], map(as_value, documents))
    for summary in (json.loads(record.value) for record in consume(broker, broker.summaries_topic, 41)):
        unrouted = "last" if canary_position(summary["id"]) < 0.5 else "lead"
        assert summary["model"].split("@")[0] == ("textrank" if summary["script"] == "Hebr" else unrouted)
        assert summary["watchlist"] == (["Ada Quill"] if summary["id"] == 40 else [])
    wait_for(lambda: asyncio.run(shadow()).documents == 41, pause=0.5)
    assert 0 < asyncio.run(shadow()).agreement < 1


async def feed(kafka, backlog, done):
    """Keeps the workers busy until `done`, and returns how many documents that took."""
    async with open_producer(kafka, linger_ms=5) as producer:
        deliveries = []
        while not done.is_set():
            number = len(deliveries)
            if number % 200 == 0 and backlog(number) > 3000:
                await asyncio.sleep(0.02)
            else:
                deliveries.append(await producer.send(kafka.documents_topics[0], as_value(document(number))))
        return len(await asyncio.gather(*deliveries))


async def swap_through(kafka, files):
    async with open_control(kafka) as admin:
        for file in files:
            await write_control(kafka, b"\xffjunk")
            assert len(await admin.wait(await admin.publish(file, activate=True), timeout=120)) == 2


@pytest.mark.slow
def test_a_hundred_swaps_under_load_lose_nothing_and_mix_no_models(apache_kafka, start_worker):
    kafka = apache_kafka
    files = [model_file(f"m{n}", **{FEATURES[n % 5]: 1, "LEN_CH": n / 200}) for n in range(101)]
    asyncio.run(write_control(kafka, {"type": "model", "activate": True, "model": files[0].model_dump()}))
    workers, done = [start_worker(kafka), start_worker(kafka)], Event()

    def backlog(sent):
        # Not documents_total, which drops the series of models long gone.
        return sent - sum(worker.metric("muse_stream_latency_seconds_count") for worker in workers)

    with ThreadPoolExecutor() as threads:
        feeding = threads.submit(asyncio.run, feed(kafka, backlog, done))
        try:
            asyncio.run(swap_through(kafka, files[1:]))
        finally:
            done.set()
        sent = feeding.result()

    def outputs():
        values = [record.value for record in consume(kafka, kafka.summaries_topic, sent)]
        return len({json.loads(value)["id"] for value in values}) == sent and values

    models, used = {file.id: file.build() for file in files}, set()
    for value in wait_for(outputs):
        summary = json.loads(value)
        used.add(summary["model"])
        expected = Pipeline(models[summary["model"]]).run(Document.checked(document(summary["id"]))).message
        assert value == encode(expected)
    assert len(used) > 50
    assert [worker.metric("muse_stream_model_swaps_total") for worker in workers] == [100, 100]

    start_worker(kafka, "--model", "textrank")
    first, *others = ({**status, "worker": None, "handled": None} for status in statuses(kafka))
    assert others == [first, first] and first["model"] == files[-1].id


@pytest.mark.slow
def test_wait_fails_for_a_frozen_worker_but_not_for_one_that_said_goodbye(
    apache_kafka, start_worker, tmp_path
):
    kafka, file = apache_kafka, tmp_path / "last.json"
    file.write_text(json.dumps(model("last")))
    steady, other = start_worker(kafka), start_worker(kafka)

    async def change_while_frozen():
        async with open_control(kafka) as admin:
            other.process.send_signal(signal.SIGSTOP)
            await admin.wait(await admin.activate("lead"), timeout=120)

    with pytest.raises(ValueError, match=r"1 of 2 workers did not switch: .* has not answered"):
        asyncio.run(change_while_frozen())
    other.process.send_signal(signal.SIGCONT)
    wait_for(lambda: len(statuses(kafka)) == 2)
    other.stop()
    result = run_command(kafka, "model", "publish", file, "--activate", "--wait")
    assert (result.returncode, result.stdout.strip()) == (0, steady.wait_ready()["model"])
