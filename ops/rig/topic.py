"""One topic, through aiokafka itself, so that a check does not trust the code it checks."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

PARTITIONS = 4
_GIVE_UP_SECONDS = 180
_REQUEST_MS = 5_000
_LARGEST_BYTES = 20 << 20
_PACING_SECONDS = 0.005


class Message(NamedTuple):
    key: bytes | None
    value: bytes


class Position(NamedTuple):
    partition: int
    offset: int


class Topic:
    """The workers' group has the same name."""

    def __init__(self, servers: str, name: str) -> None:
        self.name = name
        self._servers = servers

    def create(self, *, flush_each_write: bool) -> None:
        # With one node there is no replica to make an acknowledged record durable.
        configs = {"flush.messages": "1"} if flush_each_write else {}
        configs["max.message.bytes"] = str(_LARGEST_BYTES)

        async def create() -> None:
            async with self._admin() as admin:
                wanted = NewTopic(self.name, PARTITIONS, 1, topic_configs=configs)
                await admin.create_topics([wanted])
                while self.name not in await admin.list_topics():
                    await asyncio.sleep(0.05)

        asyncio.run(create())

    def send(
        self, messages: Sequence[Message], rate: float = float("inf"), start: float = 0
    ) -> list[Position]:
        """Returns once each is acknowledged. One that is sent again may be in the topic twice.

        Message ``i`` is due at ``start + i / rate`` on the monotonic clock. ``start`` 0 is now.
        """
        start = start or time.monotonic()
        positions: dict[int, Position] = {}

        async def attempt() -> None:
            receipts = {}
            producer = AIOKafkaProducer(
                bootstrap_servers=self._servers,
                acks="all",
                linger_ms=10,
                max_request_size=_LARGEST_BYTES,
                max_batch_size=256 << 10,
                request_timeout_ms=_REQUEST_MS,
            )
            try:
                await producer.start()
                for number, (key, value) in enumerate(messages):
                    if number not in positions:
                        if (early := start + number / rate - time.monotonic()) > 0:
                            await asyncio.sleep(max(early, _PACING_SECONDS))
                        receipts[number] = await producer.send(self.name, value, key)
                # With the broker away, aiokafka holds some batches for ever.
                await asyncio.wait(receipts.values(), timeout=2 * _REQUEST_MS / 1000)
            finally:
                for number, receipt in receipts.items():
                    if receipt.done() and not receipt.exception():
                        stored = receipt.result()
                        positions[number] = Position(stored.partition, stored.offset)
                await asyncio.wait_for(producer.stop(), _REQUEST_MS / 1000)

        deadline = start + len(messages) / rate + _GIVE_UP_SECONDS
        while len(positions) < len(messages):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Kafka took {len(positions):,} of {len(messages):,} records")
            try:
                asyncio.run(asyncio.wait_for(attempt(), deadline - time.monotonic()))
            except (errors.KafkaError, OSError):
                time.sleep(0.5)
        return [positions[number] for number in range(len(messages))]

    def contents(self) -> dict[Position, bytes]:
        async def read() -> dict[Position, bytes]:
            found: dict[Position, bytes] = {}
            partitions = [TopicPartition(self.name, number) for number in range(PARTITIONS)]
            consumer = AIOKafkaConsumer(
                bootstrap_servers=self._servers, auto_offset_reset="earliest"
            )
            async with asyncio.timeout(_GIVE_UP_SECONDS), consumer:
                consumer.assign(partitions)
                total = sum((await consumer.end_offsets(partitions)).values())
                while len(found) < total:
                    for records in (await consumer.getmany(timeout_ms=1000)).values():
                        found |= {Position(r.partition, r.offset): r.value for r in records}
            return found

        return asyncio.run(read())

    def committed(self) -> int:
        """The group's offsets, summed over the partitions."""

        async def committed() -> int:
            async with self._admin() as admin:
                offsets = await admin.list_consumer_group_offsets(self.name)
                return sum(max(position.offset, 0) for position in offsets.values())

        return asyncio.run(committed())

    def facts_waiting(self) -> int:
        """Messages of the workers' facts topic that are not yet in their state."""
        topic = f"{self.name}.facts"

        async def waiting() -> int:
            async with self._admin() as admin:
                if topic not in await admin.list_topics():
                    return 0
                offsets = await admin.list_consumer_group_offsets(f"{self.name}.state")
            return await self._size_of(topic) - sum(max(int(p.offset), 0) for p in offsets.values())

        return asyncio.run(waiting())

    def size(self) -> int:
        return asyncio.run(self._size_of(self.name))

    async def _size_of(self, topic: str) -> int:
        async with AIOKafkaConsumer(bootstrap_servers=self._servers) as consumer:
            partitions = [TopicPartition(topic, number) for number in range(PARTITIONS)]
            ends: dict[TopicPartition, int] = await consumer.end_offsets(partitions)
        return sum(ends.values())

    @contextlib.asynccontextmanager
    async def _admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        admin = AIOKafkaAdminClient(bootstrap_servers=self._servers)
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                await admin.start()
                yield admin
        finally:
            await admin.close()
