"""The Faust table. Its changelog is written and read in batches, since Faust pays by the entry."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, cast

import faust
from aiokafka import ConsumerRecord
from faust.stores import memory
from faust.types import TP, StoreT

from agentweir.kafka.publisher import KafkaMessage, Publisher
from agentweir.worker.state import FAUST_LOG
from agentweir.worker.state.shard import Entries, Shard


class ShardedStore(memory.Store[str, bytes]):
    """The table's store, with one shard for each partition.

    Faust's own keeps what a worker wrote to a partition that has since moved.
    """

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
        """Does nothing, since ``restore`` has seen these entries and perhaps later ones."""

    def persisted_offset(self, tp: TP) -> int:
        """Where recovery starts, so that a partition that stays is not read again."""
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
        changelog: Publisher,
        partition: int,
        entries: Entries,
        is_owner: Callable[[], bool],
    ) -> None:
        """Writes to the changelog and then to memory, so a successor finds all that memory held."""

        async def send(part: Entries) -> None:
            if not is_owner():
                return
            messages = [KafkaMessage(value, group.encode()) for group, value in part.items()]
            last_offset = await changelog.append(partition, messages)
            if is_owner():
                shard = self.store.shards[partition]
                for group, value in part.items():
                    shard.put(group, value)
                shard.offset = last_offset

        for part in _parts(entries):
            await changelog.through_outages(partial(send, part))


BATCH_BYTES = 512 << 10
"""The producer's batches must hold this much."""

_FRAMING_BYTES = 100


def _parts(entries: Entries) -> Iterator[Entries]:
    """Splits entries into parts that each fit one batch. A batch always takes its first entry."""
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
