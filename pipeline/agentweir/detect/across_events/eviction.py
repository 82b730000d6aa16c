"""Chooses the groups to forget when the state is over its bounds, so that a flood pays itself."""

import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agentweir.base.text import utf8

# What one session or server may hold of a full state, whatever the others need.
_OWNER_SHARE = 0.05
_OWNER_GROUPS_AT_LEAST = 20
_OWNER_BYTES_AT_LEAST = 1 << 20

# Choosing looks at every group, so it makes room for more than the next one.
_HEADROOM = 0.05

Owners = tuple[int, int]
"""Digests of the session and of the server that a group is charged to. 0 is none."""


class HeldGroup(NamedTuple):
    group: str
    bytes: int
    began: float
    owners: Owners


def owners_named(session: str, server: str) -> Owners:
    return zlib.crc32(utf8(session)), zlib.crc32(utf8(server))


def choose_evictions(
    idlest_first: Sequence[HeldGroup], most_groups: int, most_bytes: int
) -> set[str]:
    """The groups to forget.

    First go the newest of each session or server that holds more than its share, so that a flood
    cannot push out even its own baselines. Then go the idlest of the rule that holds most.
    """
    load = _Load(idlest_first)
    if not load.exceeds(most_groups, most_bytes):
        return set()
    goal = most_groups - int(most_groups * _HEADROOM), most_bytes - int(most_bytes * _HEADROOM)
    chosen: set[str] = set()
    for held in _beyond_their_share(idlest_first, most_groups, most_bytes):
        if not load.exceeds(*goal):
            break
        chosen.add(held.group)
        load.remove(held)
    if not load.exceeds(most_groups, most_bytes):
        return chosen
    by_rule: defaultdict[str, deque[HeldGroup]] = defaultdict(deque)
    for held in idlest_first:
        if held.group not in chosen:
            by_rule[_rule_of(held)].append(held)
    while load.exceeds(*goal):
        use = load.groups if load.groups.total() > goal[0] else load.bytes
        held = by_rule[max(use, key=use.__getitem__)].popleft()
        chosen.add(held.group)
        load.remove(held)
    return chosen


class _Load:
    """How many groups and bytes each rule holds."""

    def __init__(self, groups: Iterable[HeldGroup]) -> None:
        self.groups: Counter[str] = Counter()
        self.bytes: Counter[str] = Counter()
        for held in groups:
            rule = _rule_of(held)
            self.groups[rule] += 1
            self.bytes[rule] += held.bytes

    def remove(self, held: HeldGroup) -> None:
        self.groups[_rule_of(held)] -= 1
        self.bytes[_rule_of(held)] -= held.bytes

    def exceeds(self, most_groups: int, most_bytes: int) -> bool:
        return self.groups.total() > most_groups or self.bytes.total() > most_bytes


def _beyond_their_share(
    groups: Iterable[HeldGroup], most_groups: int, most_bytes: int
) -> list[HeldGroup]:
    """The groups that began when an owner of theirs already had its share, the newest first."""
    share_of_groups = max(_OWNER_GROUPS_AT_LEAST, most_groups * _OWNER_SHARE)
    share_of_bytes = max(_OWNER_BYTES_AT_LEAST, most_bytes * _OWNER_SHARE)
    counts: defaultdict[int, int] = defaultdict(int)
    sizes: defaultdict[int, int] = defaultdict(int)
    beyond = []
    for held in sorted(groups, key=lambda held: held.began):
        is_beyond = False
        for owner in set(held.owners) - {0}:
            is_beyond |= counts[owner] >= share_of_groups or sizes[owner] >= share_of_bytes
            counts[owner] += 1
            sizes[owner] += held.bytes
        if is_beyond:
            beyond.append(held)
    return beyond[::-1]


def _rule_of(held: HeldGroup) -> str:
    return held.group.partition(" ")[0]
