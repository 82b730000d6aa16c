"""The states of a shard that are in use, unpacked. They are ahead of the shard until saved."""

import math

from msgspec import Struct

from agentweir.detect.across_events.eviction import Owners
from agentweir.detect.across_events.model import GroupState
from agentweir.detect.across_events.shard import Shard, cost_of, touch_of, unpack

_BYTES_OF_A_FACT = 1_000


class OpenState(Struct, gc=False):
    state: GroupState
    touched: float
    """When its last fact came."""
    began: float
    owners: Owners
    is_changed: bool = False


class OpenStates:
    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.groups: dict[str, OpenState] = {}
        self.changed = 0
        """How many of them are ahead."""
        self.bytes = 0
        """About what they would take if they were packed."""

    def get(self, group: str) -> OpenState | None:
        """Opens the group's state, if it has one."""
        if not (opened := self.groups.get(group)) and (entry := self.shard.groups.get(group)):
            opened = OpenState(
                unpack(entry.value), touch_of(entry.value), entry.began, entry.owners
            )
            self.groups[group] = opened
            self.bytes += cost_of(entry.value)
        return opened

    def begin(self, group: str, state: GroupState, now: float, owners: Owners) -> OpenState:
        return self.groups.setdefault(group, OpenState(state, now, now, owners))

    def note_facts(self, opened: OpenState, state: GroupState, count: int, now: float) -> None:
        opened.state, opened.touched = state, now
        self.note_change(opened)
        self.bytes += count * _BYTES_OF_A_FACT

    def note_change(self, opened: OpenState) -> None:
        self.changed += not opened.is_changed
        opened.is_changed = True

    def due_by(self, time: float) -> list[str]:
        """The groups that are due by then, the open ones first."""
        groups = self.groups
        opened = [g for g, own in groups.items() if "due" in own.state and own.state["due"] <= time]
        return opened + [g for g, due in self.shard.due.items() if due <= time and g not in groups]

    def note_saved(self, room: int = 0, idle_since: float = -math.inf) -> None:
        """Takes it that the shard has every change, and closes what has been deleted from it.

        The latest states stay open while they fit the room, unless they have long been idle.
        """
        latest = [pair for pair in self.groups.items() if pair[1].touched > idle_since]
        self.groups, self.bytes, self.changed = {}, 0, 0
        for group, opened in sorted(latest, key=lambda pair: pair[1].touched, reverse=True):
            entry = self.shard.groups.get(group)
            if entry and self.bytes + cost_of(entry.value) <= room:
                self.groups[group], opened.is_changed = opened, False
                self.bytes += cost_of(entry.value)
