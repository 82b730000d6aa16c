"""Finds a call's result among the events of its conversation, where that is beyond doubt.

A result is found by the call's id, else by its place in the call's record, else by its tool. Where
several results could be a call's own, they count only if none is missing and all of them agree.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from agentweir.events.conversation import UNIQUE_CALL_ID
from agentweir.events.failures import NO_RESULT
from agentweir.events.model import DENY
from agentweir.incidents.model import CallOutcome

LONGEST_WAIT = timedelta(hours=1)
"""After such a silence, calls that are still unanswered put no later call in doubt."""


@dataclass(frozen=True, slots=True, eq=False)
class ToolEvent:
    """A stored call, result or exchange."""

    timestamp: datetime
    stream: str
    position: int
    place: int
    source: str
    text_path: str
    record_digest: str
    event_type: str
    conversation: str
    """The session, or else the trace."""
    agent_id: str
    server: str
    tool_name: str
    call_id: str
    failed: bool
    doubt: str
    decision: str

    @property
    def is_call(self) -> bool:
        return self.event_type == "tool_call"

    @property
    def is_denied(self) -> bool:
        return self.is_call and self.decision == DENY

    @property
    def outcome(self) -> CallOutcome:
        """What it says as a result."""
        return "refused" if self.failed else "unknown" if self.doubt else "succeeded"


class _Labels(NamedTuple):
    agent_id: str
    server: str
    tool_name: str

    def fit(self, other: "_Labels") -> bool:
        """A log may name these on a call and not on its result, so a blank fits anything."""
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))


def own_results(
    events: Iterable[ToolEvent], wanted: Collection[ToolEvent]
) -> dict[ToolEvent, ToolEvent]:
    """For each of the wanted calls whose outcome is certain, the result that shows it."""
    found = {one: one for one in wanted if one.event_type == "mcp_exchange"}
    left = {one for one in events if one.event_type != "mcp_exchange" and one.doubt != NO_RESULT}
    for group in _groups(left, lambda one: one.call_id and (one.conversation, one.call_id)):
        if len({one.is_call for one in group}) == 2:
            found |= _pair(group, wanted)
            left -= {*group}
    for group in _groups(left, lambda one: (one.source, one.record_digest, one.tool_name)):
        for call, results in _taking_turns(group):
            found[call] = max(results, key=lambda one: (one.failed, bool(one.doubt)))
            left -= {call, *results}
    for group in _groups(left, lambda one: one.conversation and (one.conversation, one.tool_name)):
        # A denied call waits for no result. It has one only if there is one for every call.
        if any(one.is_denied for one in group):
            found |= _pair([one for one in group if not one.is_denied], wanted)
        found |= _pair(group, wanted)
    return {c: found[c] for c in wanted if c in found and found[c].outcome != "unknown"}


def denied_calls(events: Collection[ToolEvent]) -> set[ToolEvent]:
    """The calls that a guard denied, and other logs' reports of those, such as a transcript's."""
    denied = {one for one in events if one.is_denied}
    ids = {(one.conversation, one.call_id) for one in denied if _has_long_id(one)}
    return denied | {e for e in events if e.is_call and (e.conversation, e.call_id) in ids}


def _groups(
    events: Iterable[ToolEvent], key: Callable[[ToolEvent], Hashable]
) -> Iterable[list[ToolEvent]]:
    """The events that share a key, each group in order. Those with an empty key are left out."""
    groups = defaultdict(list)
    for one in sorted(events, key=lambda e: (e.timestamp, e.stream, e.position, e.place)):
        if own := key(one):
            groups[own].append(one)
    return groups.values()


def _taking_turns(record: Sequence[ToolEvent]) -> Iterator[tuple[ToolEvent, list[ToolEvent]]]:
    """Each call of a record that has its results right behind it, as a span or a hook has."""
    in_place = sorted(record, key=lambda one: one.place)
    calls: list[ToolEvent] = []
    for is_call, run in groupby(in_place, key=lambda one: one.is_call):
        if is_call:
            calls = [*run]
        elif len(calls) > 1:
            return
        elif calls:
            results = [*run]
            if not all(_may_answer(one, calls[0]) for one in results):
                return
            # An error's message may stand beside the output.
            if len({one.outcome for one in results}) == 1 or _are_parts_of_one(results):
                yield calls[0], results


def _are_parts_of_one(results: Sequence[ToolEvent]) -> bool:
    """Whether they are keys of one object, and not entries of a list."""
    parents, _, names = zip(*(one.text_path.rpartition("/") for one in results), strict=True)
    return len({*parents}) == 1 and not any(map(str.isdecimal, names))


def _pair(group: list[ToolEvent], wanted: Collection[ToolEvent]) -> dict[ToolEvent, ToolEvent]:
    """Pairs the events of one id or one tool. Each agent and server has its own turns."""
    found = {}
    # Two sources may spell one tool or agent differently, and a long id settles it anyway.
    is_one_call = len({one.call_id for one in group}) == 1 and _has_long_id(group[0])
    labels_of = {one: _Labels("", "", "") if is_one_call else _labels(one) for one in group}
    of_calls = {labels_of[one] for one in group if one.is_call}
    of_results = {labels_of[one] for one in group if not one.is_call}
    for own in {labels_of[one] for one in group if one in wanted}:
        # A call is a rival if it could have one of the results that this one could have.
        possible = [*filter(own.fit, of_results)]
        rivals = {labels for labels in of_calls if any(map(labels.fit, possible))}
        answers = {labels for labels in of_results if any(map(labels.fit, rivals))}
        related = [one for one in group if labels_of[one] in (rivals if one.is_call else answers)]
        for calls, results in _rounds(related):
            if len(results) >= len(calls) and len({one.outcome for one in results}) == 1:
                for number, call in enumerate(calls):
                    if call in wanted and labels_of[call] == own:
                        nearest = (*results[number:], *results[:number])
                        if result := next((r for r in nearest if _may_answer(r, call)), None):
                            found[call] = result
    return found


def _rounds(events: list[ToolEvent]) -> Iterator[tuple[list[ToolEvent], list[ToolEvent]]]:
    """Splits calls and results wherever a call begins while no other waits for its result."""
    calls: list[ToolEvent] = []
    results: list[ToolEvent] = []
    for moment, tied in groupby(events, key=lambda one: one.timestamp):
        run = [*tied]
        if len({one.stream for one in run}) > 1:
            # Nothing orders these, so they are taken to overlap.
            run.sort(key=lambda one: not one.is_call)
        for one in run:
            if one.is_call and calls:
                latest = max(each.timestamp for each in (calls[-1], *results[-1:]))
                if len(results) >= len(calls) or moment - latest > LONGEST_WAIT:
                    yield calls, results
                    calls, results = [], []
            if one.is_call or calls:
                (calls if one.is_call else results).append(one)
    yield calls, results


def _labels(event: ToolEvent) -> _Labels:
    return _Labels(event.agent_id, event.server, event.tool_name)


def _has_long_id(event: ToolEvent) -> bool:
    return len(event.call_id) >= UNIQUE_CALL_ID


def _may_answer(result: ToolEvent, call: ToolEvent) -> bool:
    if result.call_id and call.call_id and result.call_id != call.call_id:
        return False
    return (_has_long_id(result) and _has_long_id(call)) or _labels(call).fit(_labels(result))
