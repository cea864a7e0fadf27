"""Names a record in a URL, and finds the record again.

A broker that restarts empty gives the same offsets to other records, so an address ends in a checksum.
"""

import zlib

from aiokafka import ConsumerRecord

from stream_app.kafka.reader import open_reader
from stream_app.kafka.registry.reading import stored_checksum
from stream_app.kafka.settings import KafkaSettings

# The links of earlier releases have no checksum.
ITEM_PATTERN = r"^[0-9]{1,9}-[0-9]{1,18}(-[0-9a-f]{8})?$"


def address_of(record: ConsumerRecord) -> str:
    checksum = zlib.crc32(b"%d" % record.timestamp, stored_checksum(record))
    return f"{record.partition}-{record.offset}-{checksum:08x}"


async def fetch_record(kafka: KafkaSettings, topic: str, address: str) -> ConsumerRecord | None:
    partition, offset = map(int, address.split("-")[:2])
    async with open_reader(kafka, topic) as reader:
        record = await reader.record_at(offset, partition)
    return record if record and address_of(record).startswith(address) else None
