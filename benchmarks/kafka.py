"""A worker measured from Kafka to Kafka: python -m benchmarks.kafka CORPUS... [--only PART ...]

Each part yields the rows of one table. Rates that are compared are measured in turns, over several rounds.
"""

import argparse
import json
import random
import re
import tempfile
import threading
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import orjson
import stopwordsiso
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from benchmarks.articles import read_articles
from benchmarks.commands import cpu_each
from benchmarks.kafka_rig import Rig, cpu_seconds, megabytes
from benchmarks.stories import BATCH, invented_news
from benchmarks.timing import print_table, ratio, spread
from stream_app import Entry
from stream_app.cli.demo.stories import load_stories
from stream_app.kafka.topics import DATA_PARTITIONS
from tests.fixtures.brokers import ApacheKafka, consume

PARTS = ("throughput", "stories", "latency", "memory", "ready", "swap")
COUNT, BACKLOG, ROUNDS, WARM_UP = 10_000, 50_000, 3, 1000
WATCH_ENTRIES = 10_000
RUN_IN_SECONDS = 5  # The broker compiles its path for small requests meanwhile.
# With those of the demo's stories, these make twenty languages.
MORE_LANGUAGES = ("de", "fr", "it", "pt", "nl", "sv", "pl", "fi", "tr")


class Cost(NamedTuple):
    """Seconds for each document."""

    wall: float
    worker_cpu: float
    broker_cpu: float


def throughput(broker, articles, count):
    documents = list(islice(cycle(articles), count))
    with Rig(broker) as single, Rig(broker) as double:
        for rig, processes in ((single, 1), (double, 2)):
            rig.start_worker("--processes", processes)
            _take(broker, rig, documents[:WARM_UP])
        turns = [
            (cpu_each(documents), _take(broker, single, documents), _take(broker, double, documents))
            for _ in range(ROUNDS)
        ]
    command, one, two = zip(*turns, strict=True)
    yield from _against_command("A worker", command, one)
    yield "One process, documents a second", spread([1 / each.wall for each in one], 0)
    yield "Two processes, against one", ratio([each.wall for each in one], [each.wall for each in two])
    shares = [100 * each.broker_cpu / (each.broker_cpu + each.worker_cpu) for each in two]
    yield "The broker's share of the CPU time with two processes, %", spread(shares, 0)


def stories(broker, articles, count):
    """Articles sent again would all be copies, which are cheap. So the news is invented from their words."""
    words = [word for each in articles for word in re.findall(r"\w+", json.loads(each)["text"].lower())]
    size = WARM_UP + count // 2 * ROUNDS
    news = [each for batch in range(size // BATCH + 1) for each in invented_news(words, batch)][:size]
    names = sorted({name for each in news for name in re.findall(r"[A-Z]\w{6}", each.text)})
    fields = ("id", "title", "text", "url", "published")
    documents = (orjson.dumps({name: getattr(each, name) for name in fields}) for each in news)
    with Rig(broker) as rig:
        rig.watch(list(map(Entry, random.Random(0).sample(names, min(WATCH_ENTRIES, len(names))))))
        worker, topic, turns = rig.start_worker("--stories"), rig.kafka.stories_topic, []
        _take(broker, rig, list(islice(documents, WARM_UP)), topic)
        for _ in range(ROUNDS):
            share = list(islice(documents, count // 2))
            turns.append((cpu_each(share), _take(broker, rig, share, topic)))
        hits = worker.metric("muse_stream_watchlist_hits_total")
    what = f"With stories and {min(WATCH_ENTRIES, len(names)):,} watch entries"
    yield from _against_command(what, *zip(*turns, strict=True))
    yield "Documents with a hit, %", f"{100 * hits / len(news):.0f}"


def latency(broker, articles, count, seconds=15):
    """From when a document is due to be sent until a consumer has its summary, at half of the top rate."""
    with Rig(broker) as rig:
        worker = rig.start_worker()
        _take(broker, rig, list(islice(cycle(articles), WARM_UP)))
        rate = 0.5 / _take(broker, rig, list(islice(cycle(articles), count))).wall
        consumer = Consumer({"bootstrap.servers": broker.address, "group.id": "unused"})
        rig.callback(consumer.close)
        topic, delays = rig.kafka.summaries_topic, []
        consumer.assign([TopicPartition(topic, n, OFFSET_BEGINNING) for n in range(DATA_PARTITIONS)])
        for _ in range(rig.sent):
            _next_record(consumer)
        run_in, each_round = int(rate * RUN_IN_SECONDS), int(rate * seconds)
        documents = list(islice(cycle(articles), run_in + ROUNDS * each_round))
        sender = threading.Thread(target=_send_steadily, args=(rig, documents, rate))
        cpu = cpu_seconds(worker.process)
        sender.start()
        for _ in documents:
            due = float(dict(_next_record(consumer).headers())["due"])
            delays.append(time.perf_counter() - due)
        sender.join()
        cpu = cpu_seconds(worker.process) - cpu
    rounds = [delays[first : first + each_round] for first in range(run_in, len(delays), each_round)]
    for percent in (50, 99):
        yield (
            f"Latency at half of full load ({rate:,.0f} a second), p{percent}, ms",
            spread([quantiles(each, n=100)[percent - 1] * 1e3 for each in rounds], 0),
        )
    yield "The worker's use of a core at that load, %", f"{100 * cpu * rate / len(documents):.0f}"


def memory(broker, articles, backlog):
    """A text made of a language's stop words loads all that a real text in it would."""
    chance, texts = random.Random(0), [story["text"] for story in load_stories()]
    for language in MORE_LANGUAGES:
        words = sorted(stopwordsiso.stopwords(language))
        texts.append(" ".join(f"{' '.join(chance.sample(words, 15)).capitalize()}." for _ in range(30)))
    others, fifths = [json.dumps({"text": text}).encode() for text in texts], [0.0] * 5
    with Rig(broker) as rig:
        worker, topic = rig.start_worker(), rig.kafka.summaries_topic
        rig.fill(others)
        summaries = [json.loads(record.value) for record in consume(rig.kafka, topic, len(others))]
        rig.fill(islice(cycle([*articles, *others]), backlog))
        while (done := rig.count(topic)) < rig.sent:
            fifth = 5 * done // rig.sent
            fifths[fifth] = max(fifths[fifth], megabytes(worker.process))
            time.sleep(0.1)
    languages = len({each["language"] for each in summaries if "language" in each})
    yield (
        f"Peak memory with {languages} languages, in each fifth of {backlog:,} documents, MB",
        ", ".join(f"{each:.0f}" for each in fifths),
    )


def ready(broker, starts=3):
    seconds = []
    with Rig(broker) as rig:
        for _ in range(starts):
            began = time.perf_counter()
            worker = rig.start_worker()
            seconds.append(time.perf_counter() - began)
            worker.stop()
    yield "From the command to /readyz, s", spread(seconds)


def swap(broker, articles, count, swaps=20):
    """From producing a model until both workers name it in /readyz, while they have a backlog."""
    milliseconds = []
    with Rig(broker) as rig:
        fleet, producer = [rig.start_worker() for _ in range(2)], rig.producer(**{"linger.ms": 0})
        for number in range(swaps):
            if rig.sent - rig.count(rig.kafka.summaries_topic) < count / 2:
                rig.fill(islice(cycle(articles), count))
            model = {"format": 1, "name": f"swap-{number}", "weights": {"POS_F": 1, "TF": 1, "KEY_PR": 1}}
            began = time.perf_counter()
            producer.produce(
                rig.kafka.control_topic, json.dumps({"type": "model", "activate": True, "model": model})
            )
            for worker in fleet:
                while not worker.wait_ready()["model"].startswith(f"{model['name']}@"):
                    time.sleep(0.005)
            milliseconds.append((time.perf_counter() - began) * 1e3)
    yield "From a model's message until two busy workers run it, ms", spread(milliseconds, 0)


def measure(articles, parts=PARTS, count=COUNT, backlog=BACKLOG):
    """Prints the table. `articles` are JSON bytes."""
    with tempfile.TemporaryDirectory() as folder, ApacheKafka(Path(folder)) as broker:
        rows = {
            "throughput": throughput(broker, articles, count),
            "stories": stories(broker, articles, count),
            "latency": latency(broker, articles, count),
            "memory": memory(broker, articles, backlog),
            "ready": ready(broker),
            "swap": swap(broker, articles, count),
        }
        print_table("Kafka to Kafka", ["What", "Figure"], [row for part in parts for row in rows[part]])


def _take(broker, rig, documents, topic=None):
    """What it costs the rig's worker to turn a backlog into records on `topic`."""

    def clocks():
        return time.perf_counter(), cpu_seconds(rig.workers[0].process), cpu_seconds(broker.process)

    topic = topic or rig.kafka.summaries_topic
    rig.fill(documents)
    before = clocks()
    rig.wait_for_all(topic)
    return Cost(*((end - start) / len(documents) for start, end in zip(before, clocks(), strict=True)))


def _against_command(what, command, costs):
    worker = [each.worker_cpu for each in costs]
    yield f"{what}: documents per CPU second", spread([1 / each for each in worker], 0)
    yield (
        f"That rate against the command's {1 / median(command):,.0f} on the same documents, %",
        ratio([100 * each for each in command], worker, 0),
    )


def _next_record(consumer):
    if (record := consumer.poll(60)) is None:
        raise TimeoutError("the summaries stopped coming")
    return record


def _send_steadily(rig, documents, rate):
    # With no limit in flight, a slow moment queues one request a document, and it is the load that lags.
    producer, topic = rig.producer(**{"linger.ms": 1, "max.in.flight": 1}), rig.kafka.documents_topics[0]
    producer.list_topics(topic)
    began = time.perf_counter()
    for number, document in enumerate(documents):
        due = began + number / rate
        time.sleep(max(0, due - time.perf_counter()))
        producer.produce(topic, document, b"document-%d" % number, headers={"due": repr(due)})
        producer.poll(0)
    producer.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--count", type=int, default=COUNT, help="documents in a round")
    parser.add_argument("--backlog", type=int, default=BACKLOG, help="documents in the memory run")
    arguments = parser.parse_args()
    articles = next(iter(read_articles(arguments.corpus).values()))
    measure(articles, arguments.only, arguments.count, arguments.backlog)


if __name__ == "__main__":
    main()
