"""The Faust table. Its changelog is written and read in batches, since Faust pays by the entry."""

from __future__ import annotations

import time
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, cast

import faust
from aiokafka import AIOKafkaProducer, ConsumerRecord
from faust.stores import memory
from faust.types import TP, StoreT

from agentweir.kafka.publisher import through_outages
from agentweir.worker.state import FAUST_LOG
from agentweir.worker.state.shard import Entries, Shard


class ShardedStore(memory.Store[str, bytes]):
    """Faust's own keeps what a worker wrote to a partition that has since moved."""

    logger = FAUST_LOG

    def __post_init__(self) -> None:
        super().__post_init__()
        self.shards: dict[int, Shard] = {}

    def own(self, partitions: Collection[int]) -> None:
        self.shards = {number: self.shards.get(number) or Shard() for number in partitions}
        self.data = ChainMap(*(shard.groups for shard in self.shards.values()))

    def restore(self, partition: int, records: list[ConsumerRecord]) -> None:
        shard = self.shards[partition]
        for record in records:
            if record.offset > shard.offset:
                shard.put(record.key.decode(), record.value)
                shard.offset = record.offset

    def apply_changelog_batch(self, *_: Any, **__: Any) -> None:
        """``restore`` has seen these entries, and perhaps later ones."""

    def persisted_offset(self, tp: TP) -> int:
        """Recovery starts here, so a partition that stays is not read again."""
        return self.shards[tp.partition].offset


class GroupTable(faust.Table[str, bytes]):
    logger = FAUST_LOG

    @property
    def store(self) -> ShardedStore:
        return cast(ShardedStore, self.data)

    def _new_store(self) -> StoreT[str, bytes]:
        return ShardedStore("memory://", self.app, self, table_name=self.name, loop=self.loop)

    async def write(
        self,
        producer: AIOKafkaProducer,
        partition: int,
        entries: Entries,
        is_owner: Callable[[], bool],
    ) -> None:
        """Memory follows the acknowledgement, so it never holds what a successor would not find."""
        topic = self.changelog_topic_name

        async def send(part: Entries) -> None:
            if not is_owner():
                return
            batch, stamp = producer.create_batch(), int(time.time() * 1000)
            for group, value in part.items():
                batch.append(key=group.encode(), value=value, timestamp=stamp)
            receipt = await (await producer.send_batch(batch, topic, partition=partition))
            if is_owner():
                shard = self.store.shards[partition]
                for group, value in part.items():
                    shard.put(group, value)
                shard.offset = receipt.offset + len(part) - 1

        for part in _parts(entries):
            await through_outages(topic, partial(send, part))


BATCH_BYTES = 512 << 10
"""The producer's batches must hold this much."""

_FRAMING_BYTES = 100


def _parts(entries: Entries) -> Iterator[Entries]:
    """Each fits one batch, which always takes its first entry."""
    part: Entries = {}
    size = 0
    for group, value in entries.items():
        cost = 4 * len(group) + len(value or b"") + _FRAMING_BYTES
        if part and size + cost > BATCH_BYTES:
            yield part
            part, size = {}, 0
        part[group] = value
        size += cost
    if part:
        yield part
