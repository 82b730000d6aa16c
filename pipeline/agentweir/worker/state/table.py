"""The Faust table, whose store keeps a shard for each partition."""

from collections import ChainMap
from collections.abc import Collection
from typing import Any, cast

import faust
from faust.stores import memory
from faust.types import TP, StoreT

from agentweir.detect.across_events.shard import Entry
from agentweir.worker.state import FAUST_LOG
from agentweir.worker.state.shard import LoggedShard


class ShardedStore(memory.Store[str, Entry]):
    """The table's store, with one shard for each partition.

    Faust's own keeps what a worker wrote to a partition that has since moved.
    """

    logger = FAUST_LOG

    def __post_init__(self) -> None:
        super().__post_init__()
        self.shards: dict[int, LoggedShard] = {}

    def own(self, partitions: Collection[int]) -> None:
        self.shards = {number: self.shards.get(number) or LoggedShard() for number in partitions}
        self.data = ChainMap(*(shard.groups for shard in self.shards.values()))

    def apply_changelog_batch(self, *_: Any, **__: Any) -> None:
        """Does nothing, since the consumer has restored these entries and perhaps later ones."""

    def persisted_offset(self, tp: TP) -> int:
        """Where recovery starts, so that a partition that stays is not read again."""
        return self.shards[tp.partition].offset


class GroupTable(faust.Table[str, Entry]):
    logger = FAUST_LOG

    @property
    def store(self) -> ShardedStore:
        return cast(ShardedStore, self.data)

    def _new_store(self) -> StoreT[str, Entry]:
        return ShardedStore("memory://", self.app, self, table_name=self.name, loop=self.loop)
