"""One share of the groups' states, and the bytes that a group's state is kept as."""

from __future__ import annotations

import struct
from collections import OrderedDict

from msgspec import Struct, json
from msgspec.structs import replace

from agentweir.alerts.evidence import Unredacted
from agentweir.detect.across_events.eviction import Owners
from agentweir.detect.across_events.model import FORMAT, GroupState

# The times stand before the JSON, so that the timer and eviction need not parse it.
HEADER = struct.Struct("<Bddd")
"""The format, and when the state was last touched, expires, and is due (0 for never)."""

_COST_OF_A_GROUP = 250
_VERSIONS_AN_OFFSET = 1 << 20
# Only the state of `scan` holds such text. A worker's facts are redacted as they are sent.
_encode = json.Encoder(enc_hook=Unredacted.as_json).encode


class Entry(Struct, frozen=True, gc=False):
    """A group's state, as the table and its changelog hold it."""

    value: bytes
    """Empty deletes the group."""
    version: int = 0
    """Grows with the facts that the state reflects. 0 is from a release that wrote none."""
    began: float = 0
    owners: Owners = (0, 0)

    def changed_to(self, value: bytes, facts_offset: int = 0) -> Entry:
        """The entry that follows this one, after the facts before that offset or by a timer.

        Every worker reads the same facts in the same order. So the offset says whose entry knows
        more, whichever of them is written last.
        """
        version = max(self.version + 1, facts_offset * _VERSIONS_AN_OFFSET)
        return Entry(value, version, self.began, self.owners)

    def deleted(self) -> Entry:
        return self.changed_to(b"")


Entries = dict[str, Entry]
"""By group."""


def pack(state: GroupState, now: float) -> bytes:
    """A group's state as the bytes that the table keeps.

    Only the header has ``expires``, since that moves even when nothing else does.
    """
    body = state.copy()
    return HEADER.pack(FORMAT, now, body.pop("expires"), body.get("due", 0)) + _encode(body)


def unpack(value: bytes) -> GroupState:
    state: GroupState = json.decode(memoryview(value)[HEADER.size :])
    state["expires"] = expiry_of(value)
    return state


def touch_of(value: bytes) -> float:
    return float(HEADER.unpack_from(value)[1])


def expiry_of(value: bytes) -> float:
    return float(HEADER.unpack_from(value)[2])


def cost_of(value: bytes) -> int:
    return len(value) + _COST_OF_A_GROUP


class Shard:
    """The states of one partition of a worker, or all those of a run over files."""

    def __init__(self) -> None:
        self.groups: OrderedDict[str, Entry] = OrderedDict()
        """The longest idle first."""
        self.due: dict[str, float] = {}
        self.bytes = 0

    def put(self, group: str, entry: Entry) -> None:
        if (old := self.groups.pop(group, None)) is not None:
            self.bytes -= cost_of(old.value)
            self.due.pop(group, None)
        if value := entry.value:
            self.groups[group] = entry
            self.bytes += cost_of(value)
            if due := HEADER.unpack_from(value)[3]:
                self.due[group] = due

    def update(self, entries: Entries) -> None:
        for group, entry in entries.items():
            self.put(group, entry)

    def touch(self, group: str, now: float) -> None:
        entry = self.groups[group]
        version, _, expires, due = HEADER.unpack_from(entry.value)
        value = HEADER.pack(version, now, expires, due) + entry.value[HEADER.size :]
        self.put(group, replace(entry, value=value))
