"""Reads every output with librdkafka, and checks it against the numbers of the documents."""

from collections import Counter

import orjson
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from stream_app.kafka.topics import DATA_PARTITIONS
from tests.soak.feed import desk_of, is_bad, is_watched


def is_good(number):
    return not is_bad(number)


class Audit:
    def __init__(self, kafka, documents):
        self._kafka = kafka
        self._is_expected = {
            kafka.summaries_topic: is_good,
            kafka.stories_topic: is_good,
            kafka.dead_letters_topic: is_bad,
            kafka.alerts_topic: is_watched,
        }
        self._seen = {topic: bytearray(documents) for topic in self._is_expected}
        self._latest, self._story_sizes = {}, {}
        self.counts, self.duplicates, self.unexpected, self.out_of_order = (Counter() for _ in range(4))
        self.models, self.shrunken_stories = set(), 0
        settings = {"group.id": "audit", "isolation.level": "read_committed", "enable.auto.commit": False}
        settings |= {"auto.offset.reset": "error", "log_level": 0}
        self._consumer = Consumer({"bootstrap.servers": kafka.broker, **settings})
        topics = self._consumer.list_topics(timeout=60).topics
        partitions = [(name, number) for name in self._seen for number in topics[name].partitions]
        self._consumer.assign([TopicPartition(*each, OFFSET_BEGINNING) for each in partitions])

    def expected(self, end):
        """How many records each topic must have for the documents before `end`."""
        return Counter({topic: sum(map(test, range(end))) for topic, test in self._is_expected.items()})

    @property
    def finished(self):
        """The documents that have come through both stages, or have become dead letters."""
        return self.counts[self._kafka.stories_topic] + self.counts[self._kafka.dead_letters_topic]

    def read(self, seconds=0.1):
        """Returns how many records came."""
        records = [record for record in self._consumer.consume(5000, seconds) if not record.error()]
        for record in records:
            self._check(record)
        return len(records)

    def close(self):
        self._consumer.close()

    def _check(self, record):
        topic = record.topic()
        is_letter = topic == self._kafka.dead_letters_topic
        message = {"id": int(record.key())} if is_letter else orjson.loads(record.value())
        number = message["id"]
        if not self._is_expected[topic](number):
            self.unexpected[topic] += 1
            return
        if self._seen[topic][number]:
            self.duplicates[topic] += 1
            return
        self._seen[topic][number] = True
        self.counts[topic] += 1
        # Order holds among the records that take the same way from an input partition to an output one.
        way = (number % DATA_PARTITIONS, topic, record.partition())
        if topic == self._kafka.stories_topic:
            way += (desk_of(number),)
            self.shrunken_stories += message["size"] < self._story_sizes.get(message["story"], 0)
            self._story_sizes[message["story"]] = message["size"]
        elif topic == self._kafka.summaries_topic:
            self.models.add(message["model"])
        self.out_of_order[topic] += number < self._latest.get(way, 0)
        self._latest[way] = number
