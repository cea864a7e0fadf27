"""librdkafka's in-memory cluster, which speaks the Kafka protocol to any client.

It keeps nothing: all is gone when it stops, and a partition drops its oldest records past 5 MiB. It has
no transactions, and serves one member of a consumer group.
"""

import ctypes
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any, Self

from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import partition_count

_PRODUCER = 0
_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "conf_new": (c_void_p, []),
    "conf_set": (c_int, [c_void_p, c_char_p, c_char_p, c_char_p, c_size_t]),
    "new": (c_void_p, [c_int, c_void_p, c_char_p, c_size_t]),
    "destroy": (None, [c_void_p]),
    "mock_cluster_new": (c_void_p, [c_void_p, c_int]),
    "mock_cluster_destroy": (None, [c_void_p]),
    "mock_cluster_bootstraps": (c_char_p, [c_void_p]),
    "mock_group_initial_rebalance_delay_ms": (None, [c_void_p, c_int]),
    "mock_topic_create": (c_int, [c_void_p, c_char_p, c_int, c_int]),
}


class EmbeddedBroker:
    """Runs on a free loopback port inside a `with` block, with the topics of `kafka` created."""

    address: str

    def __init__(self, kafka: KafkaSettings | None = None) -> None:
        self._kafka = kafka or KafkaSettings()
        self._library = _load_librdkafka()

    def __enter__(self) -> Self:
        library = self._library
        configuration = library.rd_kafka_conf_new()
        library.rd_kafka_conf_set(configuration, b"log_level", b"0", None, 0)
        self._handle = library.rd_kafka_new(_PRODUCER, configuration, None, 0)
        self._cluster = library.rd_kafka_mock_cluster_new(self._handle, 1)
        if not self._cluster:
            raise OSError("the embedded broker could not listen on loopback")
        library.rd_kafka_mock_group_initial_rebalance_delay_ms(self._cluster, 0)
        self.address = library.rd_kafka_mock_cluster_bootstraps(self._cluster).decode()
        host, port = self.address.split(":")
        with ThreadPoolExecutor(1) as thread:
            creating = thread.submit(self._create_topics)
            # The cluster often misses a command and sleeps for a second. A connection wakes it.
            while not wait([creating], timeout=0.01).done:
                socket.create_connection((host, int(port))).close()
        creating.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._library.rd_kafka_mock_cluster_destroy(self._cluster)
        self._library.rd_kafka_destroy(self._handle)

    def _create_topics(self) -> None:
        for topic in dict.fromkeys((*self._kafka.topics, *self._kafka.optional_topics)):
            partitions = partition_count(self._kafka, topic)
            self._library.rd_kafka_mock_topic_create(self._cluster, topic.encode(), partitions, 1)


def _load_librdkafka() -> ctypes.CDLL:
    from confluent_kafka import cimpl

    # Symbols are also looked up in the libraries that this one links to, wherever the wheel put them.
    library = ctypes.CDLL(cimpl.__file__)
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(library, f"rd_kafka_{name}")
        function.restype, function.argtypes = result, arguments
    return library
