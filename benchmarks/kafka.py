"""A worker measured from Kafka to Kafka: python -m benchmarks.kafka CORPUS... [--only PART ...]

Each part is a function that takes a broker's address and returns its figures. `measure` runs them all.
"""

import argparse
import itertools
import json
import statistics
import sys
import threading
import time
from pathlib import Path

from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from benchmarks.kafka_rig import DOCUMENTS, Rig, apache_kafka, cpu_seconds, megabytes
from stream_app.kafka.topics import DATA_PARTITIONS
from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline, warm_up
from stream_app.sources.files import Files
from tests.fixtures.brokers import wait_for
from tests.fixtures.workers import COMMAND

PARTS = ("throughput", "floor", "processes", "latency", "memory", "ready", "swap")
WARM_UP = 1000
RUN_IN_SECONDS = 5  # The broker compiles its path for small requests meanwhile.
FLOOR = [sys.executable, "-m", "benchmarks.floor_worker"]


def read_documents(paths):
    """Each document's id, title and text as JSON bytes, without a corpus's reference summaries."""
    records = (record.fields() for record in Files().records(paths))
    kept = ({name: fields[name] for name in ("id", "title", "text") if name in fields} for fields in records)
    return [json.dumps(fields, ensure_ascii=False).encode() for fields in kept]


def offline_rate(documents, count):
    """Documents a CPU second in this process, from bytes to bytes: what a worker is held against."""
    reader, model = DocumentReader(), load_model("default")
    warm_up(model)
    rounds = documents * max(1, count // len(documents))
    began = time.process_time()
    for document in rounds:
        encode(Pipeline(model).run(reader.parse(document, 0)).message)
    return len(rounds) / (time.process_time() - began)


def throughput(address, documents, count, *flags, command=COMMAND):
    """A warm worker takes a backlog. Its CPU time counts every thread and child."""
    with Rig(address) as rig:
        worker = rig.start_worker(*flags, command=command)
        rig.fill(documents, WARM_UP)
        wait_for(lambda: worker.metric(DOCUMENTS) >= WARM_UP)
        stages_before = _stage_seconds(worker)
        rig.fill(documents, count)
        cpu, began, before = cpu_seconds(worker), time.perf_counter(), worker.metric(DOCUMENTS)
        wait_for(lambda: worker.metric(DOCUMENTS) >= WARM_UP + count, seconds=3600, pause=0.25)
        cpu, seconds, timed = cpu_seconds(worker) - cpu, time.perf_counter() - began, WARM_UP + count - before
        stages = {name: total - stages_before[name] for name, total in _stage_seconds(worker).items()}
    return {
        "documents_per_cpu_second": timed / cpu,
        "documents_per_second": timed / seconds,
        "cpu_microseconds": cpu / timed * 1e6,
        "stage_wall_microseconds": {name: total / count * 1e6 for name, total in stages.items()},
    }


def floor(address, documents, count):
    return throughput(address, documents, count, command=FLOOR)


def latency(address, documents, rate, seconds=10):
    """From when a document is due to be sent until a consumer has its summary, after a run-in."""
    run_in, count, delays = int(rate * RUN_IN_SECONDS), int(rate * (seconds + RUN_IN_SECONDS)), []
    with Rig(address) as rig:
        rig.start_worker()
        consumer = Consumer({"bootstrap.servers": address, "group.id": "unused", "enable.auto.commit": False})
        rig.callback(consumer.close)
        topic = rig.kafka.summaries_topic
        consumer.assign(
            [TopicPartition(topic, number, OFFSET_BEGINNING) for number in range(DATA_PARTITIONS)]
        )
        sender = threading.Thread(target=_send_steadily, args=(rig, documents, rate, count))
        sender.start()
        while len(delays) < count:
            if (record := consumer.poll(60)) is None:
                raise TimeoutError("the summaries stopped coming")
            delays.append(time.perf_counter() - float(dict(record.headers())["due"]))
        sender.join()
    percentiles = statistics.quantiles(delays[run_in:], n=100)
    return {"documents_per_second": rate, "p50_ms": percentiles[49] * 1e3, "p99_ms": percentiles[98] * 1e3}


def memory(address, documents, count):
    """Resident megabytes while one worker takes a backlog: the peak, and the highest in each fifth."""
    fifths = [0.0] * 5
    with Rig(address) as rig:
        rig.fill(documents, count)
        worker, done = rig.start_worker(), 0
        while done < count:
            fifth = int(5 * done / count)
            fifths[fifth] = max(fifths[fifth], megabytes(worker))
            time.sleep(0.2)
            assert worker.process.poll() is None, worker.log
            done = worker.metric(DOCUMENTS)
    return {"documents": count, "peak_mb": max(fifths), "mb_by_fifth": fifths}


def ready(address, starts=5):
    """From the command to /readyz, with the kernels on disk."""
    seconds = []
    with Rig(address) as rig:
        for _ in range(starts + 1):
            began = time.perf_counter()
            worker = rig.start_worker()
            seconds.append(time.perf_counter() - began)
            worker.stop()
    return {"median_seconds": statistics.median(seconds[1:]), "slowest_seconds": max(seconds[1:])}


def swap(address, documents, count, workers=2, swaps=20):
    """From producing a model until every worker names it in /readyz, while they all have a backlog."""
    seconds = []
    with Rig(address) as rig:
        fleet, producer = [rig.start_worker() for _ in range(workers)], rig.producer(**{"linger.ms": 0})
        sent = 0
        for number in range(swaps):
            if sent - sum(worker.metric(DOCUMENTS) for worker in fleet) < count / 2:
                rig.fill(documents, count)
                sent += count
            model = {"format": 1, "name": f"swap-{number}", "weights": {"POS_F": 1, "TF": 1, "KEY_PR": 1}}
            began = time.perf_counter()
            producer.produce(
                rig.kafka.control_topic, json.dumps({"type": "model", "activate": True, "model": model})
            )
            for worker in fleet:
                while not worker.wait_ready()["model"].startswith(f"{model['name']}@"):
                    time.sleep(0.005)
            seconds.append(time.perf_counter() - began)
    return {
        "workers": workers,
        "median_ms": statistics.median(seconds) * 1e3,
        "slowest_ms": max(seconds) * 1e3,
    }


def measure(documents, parts=PARTS, count=30_000, backlog=200_000):
    """The figures of the parts, by name. `documents` are JSON bytes."""
    figures = {}
    with apache_kafka() as address:
        if {"throughput", "processes", "latency"} & set(parts):
            one = figures["throughput"] = throughput(address, documents, count)
            offline = one["offline_documents_per_cpu_second"] = offline_rate(documents, count // 3)
            one["share_of_offline"] = one["documents_per_cpu_second"] / offline
        if "floor" in parts:
            figures["floor"] = floor(address, documents, count)
        if "processes" in parts:
            two = figures["processes"] = throughput(address, documents, count, "--processes", 2)
            two["cpu_against_one_process"] = two["cpu_microseconds"] / one["cpu_microseconds"]
        if "latency" in parts:
            figures["latency"] = latency(address, documents, one["documents_per_second"] / 2)
        if "memory" in parts:
            figures["memory"] = memory(address, documents, backlog)
        if "ready" in parts:
            figures["ready"] = ready(address)
        if "swap" in parts:
            figures["swap"] = swap(address, documents, count)
    return figures


def _stage_seconds(worker):
    samples = (sample for sample in worker.samples() if sample.name == "muse_stream_stage_seconds_total")
    return {sample.labels["stage"]: sample.value for sample in samples}


def _send_steadily(rig, documents, rate, count):
    # With no limit in flight, a slow moment queues one request a document, and it is the load that lags.
    producer, topic = rig.producer(**{"linger.ms": 1, "max.in.flight": 1}), rig.kafka.documents_topics[0]
    producer.list_topics(topic)
    began = time.perf_counter()
    for number, document in zip(range(count), itertools.cycle(documents)):
        due = began + number / rate
        time.sleep(max(0, due - time.perf_counter()))
        producer.produce(topic, document, b"document-%d" % number, headers={"due": repr(due)})
        producer.poll(0)
    producer.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--count", type=int, default=30_000, help="documents in a throughput run")
    parser.add_argument("--backlog", type=int, default=200_000, help="documents in the memory run")
    arguments = parser.parse_args()
    figures = measure(read_documents(arguments.corpus), arguments.only, arguments.count, arguments.backlog)
    print(
        json.dumps(json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 2)), indent=2)
    )


if __name__ == "__main__":
    main()
