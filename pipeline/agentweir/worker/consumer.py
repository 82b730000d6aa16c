"""Reads batches from Kafka, and commits their offsets when told to.

Faust's own consumer costs more for each message than matching does, and it acknowledges a
message even when the agent raises. So aiokafka reads, and Faust's agents get whole batches.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Collection

from aiokafka import (
    ConsumerRebalanceListener,
    TopicPartition,
    errors,
)

from agentweir.kafka.clients import new_consumer
from agentweir.kafka.fetching import Fetcher
from agentweir.kafka.records import FULL_BATCH_BYTES, FULL_BATCH_RECORDS, Message, as_records
from agentweir.settings import Settings
from agentweir.worker.batch import Batch, Lease, Offsets
from agentweir.worker.memory.topic import MemoryTopic
from agentweir.worker.telemetry.health import Health, PartitionKey, PartitionProgress
from agentweir.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)

BATCH_INTERVAL_SECONDS = 0.2
"""Between batches that are not full. Each may cost an insert, and ClickHouse likes few."""

_IDLE_POLL_MS = 1_000
_ANSWER_SECONDS = 5
_POSITION_SECONDS = 0.05


class BatchConsumer(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self,
        settings: Settings,
        health: Health,
        metrics: Metrics,
        memory: MemoryTopic,
        before_revoke: Callable[[], Awaitable[object]],
    ) -> None:
        """``before_revoke`` may finish batches while their offsets can still be committed."""
        self._topics = settings.topics
        self._before_revoke = before_revoke
        self._memory = memory
        self._needs_handover = False
        self._health = health
        self._metrics = metrics
        self._lease = Lease()
        self._read_to: Offsets = {}
        self._undelivered_from: Offsets = {}
        self._filling = Batch()
        self._filled_bytes = 0
        self._next_batch_at = 0.0
        self._kafka = new_consumer(
            settings,
            settings.group,
            auto_offset_reset="none",
            # The broker gathers a trickle, which saves a request for every few records.
            fetch_min_bytes=64 << 10,
            fetch_max_wait_ms=100,
            fetch_max_bytes=4 * FULL_BATCH_BYTES,
        )
        self._fetcher = Fetcher(self._kafka, self._note_loss)

    async def start(self) -> None:
        self._kafka.subscribe(self._topics, listener=self)
        await self._kafka.start()

    async def stop(self) -> None:
        await self._kafka.stop()

    async def read(self) -> Batch:
        """The next batch, which has records or tells of lost ones."""
        while self._needs_handover or not self._is_due():
            if self._needs_handover:
                await self._take_over()
                continue
            wait_ms = (self._next_batch_at - time.monotonic()) * 1000
            fetched = await self._fetcher.fetch(
                max(wait_ms, 1) if self._filling.records else _IDLE_POLL_MS,
                FULL_BATCH_RECORDS - len(self._filling.records),
            )
            for partition, messages in fetched.items():
                self._add(partition, messages)
        self._next_batch_at = time.monotonic() + BATCH_INTERVAL_SECONDS
        return self._take()

    async def commit(self, offsets: Offsets) -> None:
        """Commits the offsets.

        Skips partitions that have moved: their new owner reads those records again.
        """
        owned = {
            partition: offsets[partition]
            for partition in self._kafka.assignment()
            if partition in offsets
        }
        for partition, offset in owned.items():
            if offset == self._read_to.get(partition):
                self._undelivered_from.pop(partition, None)
            else:
                self._undelivered_from[partition] = offset
        if owned:
            try:
                await self._kafka.commit(owned)
            except errors.CommitFailedError:
                log.info("a rebalance overtook a commit; the batch will be read again")

    async def watch(self, interval_seconds: float) -> None:
        """Polls Kafka for the lag, and reports it to the health check.

        Never returns. It asks Kafka itself, so the lag is right while reading is held up.
        """
        was_away, last_stall = False, ""
        while True:
            await asyncio.sleep(interval_seconds)
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    self._health.note_progress(await self._progress())
            except errors.IllegalStateError:
                continue  # A rebalance came between two questions.
            except (errors.KafkaError, OSError) as error:
                self._health.note_kafka_is_away()
                if not was_away:
                    log.warning("Kafka is unreachable (%s); waiting for it", type(error).__name__)
                was_away = True
            else:
                if was_away:
                    log.info("Kafka is back")
                was_away = False
            stall = self._health.stall
            if stall and stall != last_stall:
                log.error("%s", stall)
            last_stall = stall

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        # After a rebalance every partition resumes from its committed offset.
        self._health.note_joined(False)
        self._fetcher.forget_positions()
        self._take()
        try:
            await self._before_revoke()
        finally:
            self._lease.is_over = True
            self._lease, self._read_to, self._undelivered_from = Lease(), {}, {}

    async def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        self._health.note_joined(True)
        self._needs_handover = True
        names = [f"{topic}/{number}" for topic, number in sorted(assigned)]
        described = ", ".join(names) or "no partition; standing by"
        log.info("assigned %s", described, extra={"partitions": names})

    async def _take_over(self) -> None:
        """Gets what readers knew at the committed offsets, for the first batch of this lease."""
        self._needs_handover, lease = False, self._lease
        partitions = list(self._kafka.assignment())
        offsets = await asyncio.gather(*map(self._kafka.committed, partitions))
        committed = {key: offset or 0 for key, offset in zip(partitions, offsets, strict=True)}
        handover = await self._memory.handover(committed)
        if lease is self._lease:
            self._filling.handover = handover

    async def _progress(self) -> dict[PartitionKey, PartitionProgress]:
        partitions = list(self._kafka.assignment())
        if not partitions:
            await self._kafka.topics()  # Only to learn that Kafka answers.
            return {}
        ends = await self._kafka.end_offsets(partitions)
        done = await asyncio.gather(*map(self._done_before, partitions))
        return {
            partition: PartitionProgress(offset, max(0, ends[partition] - offset))
            for partition, offset in zip(partitions, done, strict=True)
        }

    async def _done_before(self, partition: TopicPartition) -> int:
        if partition in self._undelivered_from:
            return self._undelivered_from[partition]
        # Unlike the commit, the position passes transaction markers, which are no lag.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POSITION_SECONDS):
                return int(await self._kafka.position(partition))
        if (committed := await self._kafka.committed(partition)) is not None:
            return int(committed)
        return int((await self._kafka.beginning_offsets([partition]))[partition])

    def _note_loss(self, partition: TopicPartition, first: int, earliest: int) -> None:
        lost = earliest - first
        log.error(
            "lost offsets %d to %d of %s/%d: Kafka removed them before they were read",
            first,
            earliest - 1,
            *partition,
            extra=partition._asdict() | {"offset": first, "lost": lost},
        )
        self._metrics.lost_offsets.inc(lost)
        self._filling.counts.lost_by_topic[partition.topic] += lost
        self._advance(partition, first, earliest)

    def _is_due(self) -> bool:
        held = len(self._filling.records)
        if held >= FULL_BATCH_RECORDS or self._filled_bytes >= FULL_BATCH_BYTES:
            return True
        return bool(self._filling.offsets) and time.monotonic() >= self._next_batch_at

    def _take(self) -> Batch:
        batch, self._filling, self._filled_bytes = self._filling, Batch(), 0
        batch.lease = self._lease
        return batch

    def _add(self, partition: TopicPartition, messages: list[Message]) -> None:
        records = as_records(partition, messages)
        self._filling.records += records
        self._filling.first_offsets.setdefault(partition, messages[0].offset)
        self._filling.timestamps_ms += [message.timestamp or -1 for message in messages]
        self._filled_bytes += sum([message.size for message in messages])
        self._advance(partition, messages[0].offset, messages[-1].offset + 1)

    def _advance(self, partition: TopicPartition, first: int, end: int) -> None:
        self._undelivered_from.setdefault(partition, first)
        self._filling.offsets[partition] = self._read_to[partition] = end
