"""Puts a session's latest facts into the order in which they happened, and says when to judge."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import Any
from zlib import crc32

from msgspec import Struct, convert, field
from msgspec.structs import astuple, replace

from agentweir.detect.across_events.model import Fact, StepResult
from agentweir.detect.across_events.provenance.memory import SessionMemory, tokens_of
from agentweir.detect.across_events.provenance.notes import ACTIONS, CALL, OUTPUT

WINDOW_SECONDS, WINDOW_FACTS = 120, 128
"""A fact that comes later than this, or after more, no longer finds its place."""
SKEW_SECONDS = 0.5
"""How far a call's clock may be behind that of the text which it follows."""

_WINDOW_BYTES = 256 << 10
_BYTES_OF_A_NOTE = 900
_CLOSED_AT_ONCE = 32
_SEEN_FACTS = 512
_ID_END = 10

JudgeAction = Callable[[Fact, SessionMemory], None]


class HeldFact(Struct, gc=False):
    fact: Fact
    mark: str
    """The same for every report of one happening that tells the same."""
    size: int
    arrived: float
    is_judged: bool = False


class Timeline(Struct, gc=False):
    """The window of facts whose order may still change, and the memory of all before them."""

    memory: SessionMemory = field(default_factory=SessionMemory)
    window: list[HeldFact] = []
    size: int = 0
    seen: str = ""
    has_passages: bool = False
    unjudged_since: float | None = None
    last_arrival: float = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Timeline:
        window = convert(stored["window"], list[HeldFact])
        read: dict[str, Any] = {"memory": SessionMemory(**stored["memory"]), "window": window}
        return cls(**stored | read)

    @classmethod
    def after(cls, memory: SessionMemory, judged: list[Fact]) -> Timeline:
        """Goes on from a memory and the actions after it, which a late text may yet explain."""
        window = [HeldFact(f, _mark_of(f, _told_by(f)), 0, 0, is_judged=True) for f in judged]
        return cls(memory, sorted(window, key=_time_of), has_passages=bool(memory.passages))

    def add(self, fact: Fact, judge: JudgeAction, out: StepResult) -> None:
        told = _told_by(fact)
        window, mark = self.window, _mark_of(fact, told)
        is_latest = not window or window[-1].fact.time <= fact.time
        is_known = mark in self.seen
        if not is_known:
            self.seen = (self.seen + mark)[-_SEEN_FACTS * len(mark) :]
        elif is_latest:
            return
        entry = HeldFact(fact, mark, _size_of(fact, told), out.now)
        if is_known or (fact.role == CALL and self.seen.count(mark[:_ID_END]) > 1):
            if not (merged := self._merged(entry, is_known=is_known)):
                return
            entry, is_latest = merged, False
        self._insert(entry, out, is_latest=is_latest)
        if count := self._overflow():
            self._close(count, judge, out)

    def due(self, wait: float) -> float | None:
        """When ``settle`` next has work."""
        if self.unjudged_since is not None:
            return self.unjudged_since + wait
        return self.last_arrival + max(wait, WINDOW_SECONDS) if self.window else None

    def settle(self, wait: float, judge: JudgeAction, out: StepResult) -> None:
        """Judges each action that has waited long enough for the facts before it."""
        # At the end of a run or of a state's life, nobody will need the memory.
        if out.now == math.inf and self.unjudged_since is None:
            return
        self._close(self._count_arrived_by(out.now - max(wait, WINDOW_SECONDS)), judge, out)
        ready = _in_true_order(self.window)[: self._count_arrived_by(out.now - wait)]
        if self.has_passages and any(map(_awaits_judgement, ready)):
            memory = self.memory.copy()
            for entry in ready:
                _step(entry, memory, judge)
        waiting = (entry.arrived for entry in self.window if _awaits_judgement(entry))
        self.unjudged_since = min(waiting, default=None) if self.has_passages else None

    def _merged(self, new: HeldFact, *, is_known: bool) -> HeldFact | None:
        """Takes out the other report of the same event. Gives the fuller, at the earlier time."""
        for place, old in enumerate(self.window):
            if old.mark == new.mark if is_known else old.mark[:_ID_END] == new.mark[:_ID_END]:
                first = min(old, new, key=lambda entry: entry.fact.time)
                fuller = first if is_known else max(old, new, key=_fullness)
                if first is old and fuller is old:
                    return None
                self.size -= self.window.pop(place).size
                fact = replace(fuller.fact, time=first.fact.time)
                return HeldFact(fact, fuller.mark, fuller.size, old.arrived)
        return None if is_known else new

    def _insert(self, entry: HeldFact, out: StepResult, *, is_latest: bool) -> None:
        fact, window = entry.fact, self.window
        has_passages = fact.role == OUTPUT and bool(fact.value["passages"])
        if is_latest and not has_passages:
            window.append(entry)
            followers = [entry]
        else:
            window.insert(bisect_right(window, fact.time, key=_time_of), entry)
            followers = window[bisect_right(window, fact.time - SKEW_SECONDS, key=_time_of) :]
        self.size, self.last_arrival = self.size + entry.size, out.now
        self.has_passages |= has_passages
        out.late += has_passages and fact.time < self.memory.time - SKEW_SECONDS
        for follower in followers:
            follower.is_judged = False
            if self.unjudged_since is None and self.has_passages and follower.fact.role in ACTIONS:
                self.unjudged_since = out.now

    def _overflow(self) -> int:
        """How many facts must leave the window. They go several at a time, which is quicker."""
        if self.size > _WINDOW_BYTES:
            return (len(self.window) + 1) // 2
        return _CLOSED_AT_ONCE if len(self.window) > WINDOW_FACTS + _CLOSED_AT_ONCE else 0

    def _count_arrived_by(self, time: float) -> int:
        """How many facts there are up to the last one that had arrived by then."""
        places = range(len(self.window), 0, -1)
        return next((count for count in places if self.window[count - 1].arrived <= time), 0)

    def _close(self, count: int, judge: JudgeAction, out: StepResult) -> None:
        """Moves the oldest facts from the window into the memory."""
        if not count:
            return
        closed, self.window = self.window[:count], self.window[count:]
        self.size -= sum(entry.size for entry in closed)
        for entry in _in_true_order(closed):
            attacks, others = _step(entry, self.memory, judge)
            out.evicted += attacks
            out.forgotten += others


def _told_by(fact: Fact) -> str:
    note = fact.value
    told = tokens_of(note) if fact.role in ACTIONS else note.get("tokens", "") + note["clauses"]
    if fact.role == OUTPUT and note["passages"]:
        # A call in a record's history is compared with the passages of that very record.
        told += "".join([fact.origin.record_digest, *(p["key"] for p in note["passages"])])
    return told


def _mark_of(fact: Fact, told: str) -> str:
    return f" {fact.role[0]}{fact.id[: _ID_END - 2]}{crc32(told.encode()) & 0xFFFFFF:06x}"


def _size_of(fact: Fact, told: str) -> int:
    """About as many bytes as it takes when it is stored."""
    size = len(told) + len("".join(astuple(fact.origin))) + _BYTES_OF_A_NOTE
    for passage in fact.value.get("passages", ()):
        size += _BYTES_OF_A_NOTE
        for _, tokens in passage["orders"]:
            size += len(tokens)
    return size


def _time_of(entry: HeldFact) -> float:
    return entry.fact.time


def _fullness(entry: HeldFact) -> tuple[int, str]:
    return len(tokens_of(entry.fact.value)), entry.mark


def _awaits_judgement(entry: HeldFact) -> bool:
    return not entry.is_judged and entry.fact.role in ACTIONS


def _step(entry: HeldFact, memory: SessionMemory, judge: JudgeAction) -> tuple[int, int]:
    if _awaits_judgement(entry):
        entry.is_judged = True
        if memory.passages:
            judge(entry.fact, memory)
    return memory.take(entry.fact)


def _in_true_order(window: list[HeldFact]) -> list[HeldFact]:
    """A suspect output goes before the calls of other tools whose clocks may be behind its own."""
    ordered: list[HeldFact] = []
    for entry in window:
        fact, place = entry.fact, len(ordered)
        if fact.role == OUTPUT and fact.value["passages"] and fact.value["is_timed"]:
            place = _place_of_output(fact, ordered)
        ordered.insert(place, entry)
    return ordered


def _place_of_output(output: Fact, earlier: list[HeldFact]) -> int:
    tool, place = output.origin.tool_name, len(earlier)
    for before in range(len(earlier) - 1, -1, -1) if tool else ():
        fact = earlier[before].fact
        if fact.origin.tool_name == tool or output.time - fact.time > SKEW_SECONDS:
            break
        place = before if fact.role == CALL else place
    return place
