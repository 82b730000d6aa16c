"""A batch that the client cannot unpack, on a real broker."""

import asyncio

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition, errors
from aiokafka.consumer.fetcher import PartitionRecords

from agentweir.kafka.fetching import Fetcher


@pytest.mark.parametrize(
    "fault", [errors.CorruptRecordException, errors.UnsupportedCodecError, OSError]
)
def test_it_holds_only_its_own_partition_and_loses_nothing(
    broker, topic, monkeypatch, caplog, fault
):
    # A broker checks what it is sent, so the damage is done where the client unpacks.
    unpack = PartitionRecords._consumer_record

    def unpack_or_fail(self, partition, record):
        if record.value == b"damaged":
            raise fault
        return unpack(self, partition, record)

    monkeypatch.setattr(PartitionRecords, "_consumer_record", unpack_or_fail)
    broker.create(topic, partitions=3)
    for number, values in enumerate([[b"a", b"b"], [b"c", b"damaged", b"d"], [b"e"]]):
        broker.send(topic, *values, partition=number)
    held, values, losses = TopicPartition(topic, 1), [], []

    async def read():
        options = {"group_id": topic, "enable_auto_commit": False, "auto_offset_reset": "none"}
        consumer = AIOKafkaConsumer(
            topic, bootstrap_servers=broker.servers, fetch_max_wait_ms=50, **options
        )
        async with consumer, asyncio.timeout(60):
            fetcher = Fetcher(consumer, lambda *loss: losses.append(loss))
            while len(values) < 4 or not consumer.paused():
                for messages in (await fetcher.fetch(100, 100)).values():
                    values.extend(message.value for message in messages)
            return consumer.paused(), await consumer.position(held)

    assert asyncio.run(read()) == ({held}, 1)
    assert (sorted(values), losses) == ([b"a", b"b", b"c", b"e"], [])
    assert f"{topic}/1 cannot be unpacked at offset 1 ({fault.__name__})" in caplog.text
