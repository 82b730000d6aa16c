"""Works out what facts, time and the bounds change in the table. It changes no state itself."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from agentweir.detect.across_events.engine import StateEngine
from agentweir.detect.across_events.model import Fact
from agentweir.detect.result import StateResult
from agentweir.worker.state.shard import (
    HEADER,
    Entries,
    Shard,
    cost_of,
    expiry_of,
    pack,
    touch_of,
    unpack,
)
from agentweir.worker.state.topics import LARGEST_MESSAGE_BYTES

BUDGET_BYTES = 128 << 20

# An unchanged state is written again once this share of its lifetime has passed.
_RENEWAL = 0.1


@dataclass(slots=True, repr=False)
class TableChanges:
    entries: defaultdict[int, Entries] = field(default_factory=lambda: defaultdict(dict))
    """By partition."""
    found: StateResult = field(default_factory=StateResult)


@dataclass(slots=True)
class TableUpdater:
    engine: StateEngine
    grace: float
    most_groups: int
    most_bytes: int = BUDGET_BYTES

    def absorb(
        self, update: TableChanges, partition: int, shard: Shard, facts: Sequence[Fact], now: float
    ) -> None:
        by_group: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            by_group[fact.group].append(fact)
        for group, its_facts in by_group.items():
            old = shard.groups.get(group)
            state = unpack(old) if old else None
            state = self.engine.advance(group, state, its_facts, now, update.found, self.grace)
            if state is None:
                continue
            new = pack(state, now)
            if len(new) > LARGEST_MESSAGE_BYTES:
                update.entries[partition][group] = None
                update.found.losses["evicted_group"] += 1
            elif old and _says_the_same(old, new, now):
                shard.touch(group, now)
            else:
                update.entries[partition][group] = new

    def settle(self, update: TableChanges, partition: int, shard: Shard, until: float) -> None:
        for group in [group for group, due in shard.due.items() if due <= until]:
            value = shard.groups[group]
            state = unpack(value)
            self.engine.settle(group, state, update.found)
            update.entries[partition][group] = pack(state, touch_of(value))

    def expire(self, update: TableChanges, partition: int, shard: Shard, until: float) -> None:
        """Deletes the states that have expired. Call ``settle`` first: a state is due earlier."""
        for group, value in shard.groups.items():
            if expiry_of(value) <= until:
                update.entries[partition][group] = None

    def evict(self, shards: Mapping[int, Shard]) -> TableChanges:
        update = TableChanges()
        groups = sum(len(shard.groups) for shard in shards.values())
        size = sum(shard.bytes for shard in shards.values())
        for _, partition, group, value in heapq.merge(*map(_idlest_first, shards.items())):
            if groups <= self.most_groups and size <= self.most_bytes:
                break
            # Otherwise a flood of new sessions would excuse a trace that is waiting.
            if group in shards[partition].due:
                self.engine.settle(group, unpack(value), update.found)
            update.entries[partition][group] = None
            update.found.losses["evicted_group"] += 1
            groups, size = groups - 1, size - cost_of(value)
        return update


def _says_the_same(old: bytes, new: bytes, now: float) -> bool:
    if old[HEADER.size :] != new[HEADER.size :]:
        return False
    return expiry_of(new) - expiry_of(old) <= _RENEWAL * (expiry_of(new) - now)


def _idlest_first(item: tuple[int, Shard]) -> Iterator[tuple[float, int, str, bytes]]:
    partition, shard = item
    return ((touch_of(value), partition, group, value) for group, value in shard.groups.items())
