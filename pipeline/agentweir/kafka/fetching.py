"""Takes messages from aiokafka so that none is skipped unseen."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from collections.abc import Callable

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from agentweir.kafka.clients import is_outage

log = logging.getLogger(__name__)

Fetched = dict[TopicPartition, list[ConsumerRecord]]
OnLoss = Callable[[TopicPartition, int, int], None]
"""Takes the first offset that is gone, and the first that is still there."""

_SEARCH_SECONDS = 30
_SEARCH_POLL_SECONDS = 0.05
_NO_POSITION = (errors.NoOffsetForPartitionError, errors.OffsetOutOfRangeError)
_UNREADABLE = (errors.CorruptRecordException, errors.UnsupportedCodecError)


class Fetcher:
    """Fetches messages, and reports the offsets that are lost or cannot be unpacked.

    Needs ``auto_offset_reset="none"``: the client's own reset does not say what it skips.
    """

    def __init__(self, kafka: AIOKafkaConsumer, on_loss: OnLoss) -> None:
        self._kafka = kafka
        self._on_loss = on_loss
        self._next: dict[TopicPartition, int] = {}
        self._search_until = 0.0

    def forget_positions(self) -> None:
        self._next = {}

    async def fetch(self, timeout_ms: float, most: int) -> Fetched:
        if time.monotonic() < self._search_until:
            return await self._fetch_singly(most)
        try:
            return await self._take(timeout_ms=timeout_ms, max_records=most)
        except Exception as error:
            if not _is_unreadable(error):
                raise
        # The client has dropped what it had unpacked, of any partition, and does not say where
        # it failed. So go back, and read record by record until it fails again.
        await self._rewind()
        self._search_until = time.monotonic() + _SEARCH_SECONDS
        return {}

    async def _take(self, *partitions: TopicPartition, **limits: float) -> Fetched:
        try:
            fetched: Fetched = await self._kafka.getmany(*partitions, **limits)
        except _NO_POSITION as error:
            [where] = error.args
            offsets = where if isinstance(where, dict) else {where: None}
            for partition, offset in offsets.items():
                await self._start_at_earliest(partition, offset)
            return {}
        for partition, messages in fetched.items():
            self._next[partition] = messages[-1].offset + 1
        return fetched

    async def _start_at_earliest(self, partition: TopicPartition, wanted: int | None) -> None:
        positions = self._next
        try:
            earliest = (await self._kafka.beginning_offsets([partition]))[partition]
        except errors.KafkaError as error:
            if is_outage(error):
                return  # The next fetch meets the same missing offset.
            raise
        if positions is not self._next or partition not in self._kafka.assignment():
            return
        if wanted is not None and wanted < earliest:
            self._on_loss(partition, wanted, earliest)
        elif wanted is not None:
            message = "%s/%d ends before offset %d, so it was cut or made anew; reading it all"
            log.error(message, *partition, wanted, extra=partition._asdict())
        self._kafka.seek(partition, earliest)
        positions[partition] = earliest

    async def _rewind(self) -> None:
        positions = self._next
        for partition in self._kafka.assignment():
            offset = positions.get(partition)
            if offset is None:
                offset = await self._kafka.committed(partition)
            if positions is not self._next:
                return  # A rebalance has put every partition back at its commit.
            if offset is not None:
                self._kafka.seek(partition, offset)
                positions[partition] = offset

    async def _fetch_singly(self, most: int) -> Fetched:
        """Fetches record by record, to find the one that cannot be unpacked.

        One partition a call, so that no rebalance comes between a fetch and its return.
        """
        await asyncio.sleep(_SEARCH_POLL_SECONDS)
        partitions = list(self._kafka.assignment() - self._kafka.paused())
        random.shuffle(partitions)  # Or a busy one would always be served first.
        for partition in partitions:
            messages: list[ConsumerRecord] = []
            positions = self._next
            try:
                while len(messages) < most and (one := await self._take(partition, max_records=1)):
                    messages += one[partition]
                    positions = self._next
            except Exception as error:
                if not _is_unreadable(error):
                    raise
                self._set_aside(partition, error)
            if positions is not self._next:
                break  # After a rebalance, these messages come again.
            if messages:
                return {partition: messages}
        return {}

    def _set_aside(self, partition: TopicPartition, error: Exception) -> None:
        offset = self._next.get(partition)
        if offset is not None:
            self._kafka.seek(partition, offset)
        self._kafka.pause(partition)
        self._search_until = 0.0
        log.error(
            "%s/%d cannot be unpacked at offset %s (%s); it is held there, and the others go on",
            *partition,
            "of its last commit" if offset is None else offset,
            type(error).__name__,
            extra=partition._asdict() | {"offset": offset},
        )


def _is_unreadable(error: Exception) -> bool:
    """Whether the error is about a batch's bytes. Each decompressor raises errors of its own."""
    is_of_client = isinstance(error, errors.KafkaError | errors.ConsumerStoppedError)
    return isinstance(error, _UNREADABLE) or not is_of_client
