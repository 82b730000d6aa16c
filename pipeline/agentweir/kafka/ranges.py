"""Reads a range of offsets outside any consumer group, on a running event loop."""

from collections.abc import AsyncGenerator, Sequence

from aiokafka import TopicPartition

from agentweir.events.model import MAX_RECORD_BYTES
from agentweir.kafka.clients import new_consumer
from agentweir.kafka.records import FULL_BATCH_RECORDS, Message
from agentweir.settings import Settings

_POLL_MS = 200


class RangeReader:
    """Reads one range at a time."""

    def __init__(self, settings: Settings) -> None:
        """Needs a running event loop."""
        # Our own topics' messages must be read, however low the limit for log records is.
        roomy = {"max_record_bytes": max(settings.max_record_bytes, MAX_RECORD_BYTES)}
        self._kafka = new_consumer(settings.model_copy(update=roomy), fetch_max_wait_ms=20)

    async def start(self) -> None:
        await self._kafka.start()

    async def stop(self) -> None:
        await self._kafka.stop()

    async def ends(self, partitions: Sequence[TopicPartition]) -> dict[TopicPartition, int]:
        return await self._kafka.end_offsets(partitions) if partitions else {}

    async def read(
        self, partition: TopicPartition, start: int, end: int
    ) -> AsyncGenerator[list[Message], None]:
        """What Kafka still has from ``start`` up to ``end``. It waits for a broker that is away."""
        if start >= end:
            return
        self._kafka.assign([partition])
        self._kafka.seek(partition, start)
        try:
            # By position, since compaction and transactions leave offsets without a record.
            while await self._kafka.position(partition) < end:
                fetched = await self._kafka.take(_POLL_MS, FULL_BATCH_RECORDS)
                yield [record for record in fetched.get(partition, ()) if record.offset < end]
        finally:
            self._kafka.pause(*self._kafka.assignment())
