"""Hands each summarized document on to the story stage, as a signature."""

from aiokafka import ConsumerRecord

from stream_app.kafka.headers import headers_for
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.pipeline import Summarized
from stream_app.sources.encoder import SentenceEncoder
from stream_app.stories.signatures.builder import make_signature
from stream_app.worker.settings import WorkerSettings


class Signer:
    def __init__(self, settings: WorkerSettings) -> None:
        self._topic, self._scope_path = settings.kafka.signatures_topic, settings.stories_by
        self.encoder = SentenceEncoder(settings.embeddings) if settings.embeddings else None

    def sign(self, record: ConsumerRecord, summarized: Summarized) -> OutputRecord:
        """Documents that may share a story go to one partition."""
        received = record.timestamp / 1000 if record.timestamp > 0 else None
        signature = make_signature(summarized, received, self.encoder, self._scope_path)
        key, value = signature.scope.encode(), signature.encode()
        # Without a scope the partition is fixed, so that adding partitions does not move the stories.
        partition = None if key else 0
        return OutputRecord(record, self._topic, key, value, headers_for(record), partition=partition)
