"""Numbered documents, of which some are bad. A document's number says what must become of it."""

import random
import re

import orjson
from confluent_kafka import Producer

from stream_app.cli.demo.stories import load_stories
from stream_app.kafka.topics import DATA_PARTITIONS

WATCHED = "Velmar Holdings"
MAX_DOCUMENT_BYTES = 100_000
BAD_RECORDS = (
    b'{"text": "cut sho',
    b"\xff\xfe",
    b'{"text": " "}',
    None,
    b'{"text": "Calm.", "options": {"max_words": 0}}',
    b"[" * 5000,
    b'{"text": "%s"}' % (b"x" * MAX_DOCUMENT_BYTES),
)
_STORIES = [(story, re.split(r"(?<=[.。!?।])\s*", story["text"])) for story in load_stories()]


def is_bad(number):
    return number % 211 == 210


def is_watched(number):
    return number % 10 == 0 and not is_bad(number)


def desk_of(number):
    """Each desk has its own stories, which spreads them over the processes."""
    return number // 20 % 24


def document(number, seed):
    """Some sentences of a demo story. Every twenty documents share made-up names, and so an event."""
    if is_bad(number):
        return BAD_RECORDS[number // 211 % len(BAD_RECORDS)]
    event = random.Random(f"{seed} {number // 20}")
    story, sentences = event.choice(_STORIES)
    place, person = ("".join(event.choices("bdklmnrstaeiou", k=8)).title() for _ in range(2))
    chosen = sorted(random.Random(f"{seed} {number}").sample(range(len(sentences)), min(3, len(sentences))))
    buyer = WATCHED if is_watched(number) else "Nobody else"
    text = f"{person} of {place} reported {number} visitors. {buyer} commented.\n\n"
    text += " ".join(sentences[index] for index in chosen)
    title, meta = f"{place}: {story['title']}", {"desk": desk_of(number)}
    return orjson.dumps({"id": number, "title": title, "text": text, "meta": meta})


class Feed:
    """It uses librdkafka, so it shares no client code with the workers."""

    def __init__(self, kafka, seed):
        settings = {"enable.idempotence": True, "compression.type": "zstd", "linger.ms": 20}
        settings |= {"message.timeout.ms": 0, "log_level": 0}
        self._producer = Producer({"bootstrap.servers": kafka.broker, **settings})
        self._topic, self._seed, self.sent = kafka.documents_topics[0], seed, 0
        self.failures = []

    def send_up_to(self, end):
        """It does not wait for the brokers. The client retries for as long as one is missing."""
        for number in range(self.sent, end):
            value, key, partition = document(number, self._seed), b"%d" % number, number % DATA_PARTITIONS
            self._producer.produce(self._topic, value, key, partition, self._note)
        self.sent = max(self.sent, end)
        self._producer.poll(0)

    def _note(self, error, _):
        if error:
            self.failures.append(str(error))
