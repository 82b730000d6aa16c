"""Takes messages from a consumer so that none is skipped unseen."""

import logging
from collections.abc import Callable

from aiokafka import TopicPartition, errors

from agentweir.kafka.bounded_consumer import BoundedConsumer, Fetched, UnreadableBatchError
from agentweir.kafka.clients import is_outage

log = logging.getLogger(__name__)

OnLoss = Callable[[TopicPartition, int, int], None]
"""Takes the first offset that is gone, and the first that is still there."""


class Fetcher:
    """Fetches messages, and reports the offsets that are lost or cannot be unpacked.

    Needs ``auto_offset_reset="none"``: the client's own reset does not say what it skips.
    """

    def __init__(self, kafka: BoundedConsumer, on_loss: OnLoss) -> None:
        self._kafka = kafka
        self._on_loss = on_loss
        self._rebalances = 0

    def forget_positions(self) -> None:
        """Abandons any move to a partition's start. Call it when a rebalance begins."""
        self._rebalances += 1

    async def fetch(self, timeout_ms: float, most: int) -> Fetched:
        try:
            return await self._kafka.take(timeout_ms, most)
        except (errors.NoOffsetForPartitionError, errors.OffsetOutOfRangeError) as error:
            [where] = error.args
            offsets = where if isinstance(where, dict) else {where: None}
            for partition, offset in offsets.items():
                await self._start_at_earliest(partition, offset)
        except UnreadableBatchError as error:
            self._hold(error)
        return {}

    async def _start_at_earliest(self, partition: TopicPartition, wanted: int | None) -> None:
        rebalances = self._rebalances
        try:
            earliest = (await self._kafka.beginning_offsets([partition]))[partition]
        except errors.KafkaError as error:
            if is_outage(error):
                return  # The next fetch meets the same missing offset.
            raise
        if rebalances != self._rebalances or partition not in self._kafka.assignment():
            return
        if wanted is not None and wanted < earliest:
            self._on_loss(partition, wanted, earliest)
        elif wanted is not None:
            message = "%s/%d ends before offset %d, so it was cut or made anew; reading it all"
            log.error(message, *partition, wanted, extra=partition._asdict())
        self._kafka.seek(partition, earliest)

    def _hold(self, error: UnreadableBatchError) -> None:
        if error.partition in self._kafka.assignment():
            self._kafka.pause(error.partition)
            place = error.partition._asdict() | {"offset": error.offset}
            log.error("%s; it is held there, and the others go on", error, extra=place)
