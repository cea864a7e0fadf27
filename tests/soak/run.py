"""One soak, from starting the brokers to the verdict."""

import asyncio
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from statistics import median

import psutil

from stream_app.kafka.topics import ensure_topics
from tests.fixtures.backlog import configure
from tests.fixtures.brokers import new_topics, wait_for
from tests.fixtures.workers import WorkerProcess
from tests.soak.audit import Audit
from tests.soak.cluster import SESSION_SECONDS, three_brokers
from tests.soak.faults import Faults
from tests.soak.feed import MAX_DOCUMENT_BYTES, Feed

DOCUMENTS_A_ROUND = 500_000
# The feed keeps this far ahead, so that the workers are busy and no record expires unread.
BACKLOG = 30_000
PATIENCE_SECONDS = 300
# It is small, so that stories are dropped for most of the run.
STORY_MEGABYTES = 12
# Stories may move to the measured process, and its buffers are fuller after a fault.
MAX_GROWTH_MEGABYTES = 64
FLAGS = (
    *("--processes", 3, "--session-timeout", SESSION_SECONDS, "--max-document-bytes", MAX_DOCUMENT_BYTES),
    *("--alerts", "--stories", "--stories-by", "meta.desk", "--story-memory", STORY_MEGABYTES),
)


def soak(folder, documents, exactly_once, seed):
    """Returns the figures of the run. Its `problems` are empty if it passed."""
    with ExitStack() as stack:
        brokers = stack.enter_context(three_brokers(folder))
        kafka = _create_topics(brokers)
        flags = (*FLAGS, *["--exactly-once"] * exactly_once)
        worker = WorkerProcess(kafka, *flags, log_file=folder / "worker.log")
        stack.callback(worker.kill)
        worker.wait_ready(pause=0.5)
        faults = Faults(kafka, brokers, psutil.Process(worker.process.pid), Random(seed))
        faults.swap_watchlist()
        wait_for(lambda: worker.metric("muse_stream_control_offset") >= 0, pause=0.2)
        feed, audit, memory, began = Feed(kafka, seed), Audit(kafka, documents), [], time.monotonic()
        stack.callback(audit.close)

        schedule = faults.schedule(rounds=-(-documents // DOCUMENTS_A_ROUND))
        for step, fault in enumerate(schedule, 1):
            if not _run_step(feed, audit, worker, fault, end=documents * step // len(schedule)):
                break
            memory.append(faults.spared.memory_info().rss // 10**6)
            progress = f"{time.monotonic() - began:5.0f} s {feed.sent:>9,} done, {memory[-1]} MB"
            print(f"{progress}, after {fault.__name__}", file=sys.stderr)

        seconds, has_ended = time.monotonic() - began, worker.process.poll() is not None
        worker.stop()
        while audit.read(seconds=2):
            pass  # A late duplicate counts too.
    half = len(memory) // 2
    growth = median(memory[half:]) - median(memory[:half]) if half else 0
    checks = {
        "the brokers refused documents": set(feed.failures),
        "records are lost": audit.expected(documents) - audit.counts,
        "records are there twice": exactly_once and audit.duplicates,
        "records are on the wrong topic": audit.unexpected,
        "records are out of order": +audit.out_of_order,
        "stories lost documents": exactly_once and audit.shrunken_stories,
        "memory grew, in MB": growth > MAX_GROWTH_MEGABYTES and growth,
        "the worker ended by itself": has_ended and worker.log.splitlines()[-1],
    }
    return {
        "problems": [f"{name}: {found}" for name, found in checks.items() if found],
        "documents": documents,
        "exactly_once": exactly_once,
        "seed": seed,
        "faults": len(schedule),
        "seconds": round(seconds),
        "records": {topic.partition(".")[2]: count for topic, count in audit.counts.items()},
        "duplicates": audit.duplicates.total(),
        "models": sorted(audit.models),
        "megabytes": memory,
    }


def _create_topics(brokers):
    kafka = new_topics(",".join(broker.address for broker in brokers))
    asyncio.run(ensure_topics(kafka, kafka.changelog_topic))
    # Compaction is scaled down with the stories' memory, so that restores meet a compacted log.
    compaction = {"segment.bytes": str(2**22), "delete.retention.ms": "60000"}
    configure(kafka, kafka.changelog_topic, {"cleanup.policy": "compact", **compaction})
    return kafka


def _run_step(feed, audit, worker, fault, end):
    """Sends the documents before `end`, with a fault among them. Returns whether all came through."""
    expected, striking, progress_at = audit.expected(end), None, time.monotonic()
    with ThreadPoolExecutor(1) as thread:
        while not striking or not striking.done() or expected - audit.counts:
            feed.send_up_to(min(end, audit.finished + BACKLOG, feed.sent + 2000))
            if audit.read():
                # The first output shows that the workers are in the middle of this step's documents.
                striking, progress_at = striking or thread.submit(fault), time.monotonic()
            elif time.monotonic() > progress_at + PATIENCE_SECONDS or worker.process.poll() is not None:
                return False
    striking.result()
    return True
