"""One partition's share of the table, and the bytes that a group's state is kept as."""

from __future__ import annotations

import struct
from collections import OrderedDict

import orjson

from agentweir.detect.across_events.model import FORMAT, GroupState
from agentweir.kafka.clients import StreamError

# The times stand before the JSON, so that the timer and eviction need not parse it.
HEADER = struct.Struct("<Bddd")
"""The format, and when the state was last touched, expires, and is due (0 for never)."""

_COST_OF_A_GROUP = 250

Entries = dict[str, bytes | None]
"""New values by group. None deletes."""


def pack(state: GroupState, now: float) -> bytes:
    """A group's state as the bytes that the table keeps.

    Takes ``expires`` out of the state, since it moves even when nothing else does.
    """
    header = HEADER.pack(FORMAT, now, state.pop("expires"), state.get("due", 0))
    return header + orjson.dumps(state, default=list)


def unpack(value: bytes) -> GroupState:
    state: GroupState = orjson.loads(value[HEADER.size :])
    state["expires"] = expiry_of(value)
    return state


def touch_of(value: bytes) -> float:
    return float(HEADER.unpack_from(value)[1])


def expiry_of(value: bytes) -> float:
    return float(HEADER.unpack_from(value)[2])


def cost_of(value: bytes) -> int:
    return len(value) + _COST_OF_A_GROUP


class Shard:
    def __init__(self) -> None:
        self.groups: OrderedDict[str, bytes] = OrderedDict()
        """The longest idle first."""
        self.due: dict[str, float] = {}
        self.bytes = 0
        self.offset = -1
        """Of the last changelog entry that it reflects."""

    def put(self, group: str, value: bytes | None) -> None:
        if (old := self.groups.pop(group, None)) is not None:
            self.bytes -= cost_of(old)
            self.due.pop(group, None)
        if value is not None:
            if len(value) < HEADER.size or value[0] != FORMAT:
                raise StreamError("the changelog holds state that this agentweir cannot read")
            self.groups[group] = value
            self.bytes += cost_of(value)
            if due := HEADER.unpack_from(value)[3]:
                self.due[group] = due

    def touch(self, group: str, now: float) -> None:
        value = self.groups[group]
        version, _, expires, due = HEADER.unpack_from(value)
        self.put(group, HEADER.pack(version, now, expires, due) + value[HEADER.size :])
