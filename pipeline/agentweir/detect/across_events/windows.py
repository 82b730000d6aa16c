"""Behavioural rules: an aggregate over a sliding window of event time."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import ceil, copysign, inf, isfinite
from typing import Any

from msgspec.structs import replace

from agentweir.detect.across_events.method import EventKind, Observation, StatefulMethod, digest_of
from agentweir.detect.across_events.model import (
    LATENESS_SECONDS,
    Fact,
    Firing,
    GroupState,
    StepResult,
    Trigger,
)
from agentweir.detect.across_events.shape_matcher import may_match
from agentweir.events.analysis import Analysis
from agentweir.events.attributes import attribute
from agentweir.events.json_values import as_text
from agentweir.rules.model import COMPARISONS
from agentweir.rules.stateful import Baseline, Behavior

_ALWAYS_KEPT = 256
_KEPT_AT_MOST = 2_000
_WINDOWS_RECHECKED = 32
_HISTORY_AT_MOST = 2_016
_HISTORY_AT_LEAST = 3
_FIRINGS_KEPT = 64


class WindowMethod(StatefulMethod[Behavior]):
    name = "behavioral"
    needs_event_time = True

    @property
    def state_kind(self) -> str:
        spec = self.section
        return f"{spec.aggregation} {spec.metric} {spec.window if spec.baseline else ''}"

    @property
    def lifetime_seconds(self) -> float:
        spec = self.section
        history = spec.baseline.lookback if spec.baseline else 0
        return max(spec.window, spec.cooldown or 0, history) + LATENESS_SECONDS

    def reads(self, kind: EventKind) -> bool:
        return kind.counts_once and may_match(self.section.shapes(), kind.span_kind)

    def observe(
        self, analysis: Analysis, alerts: Sequence[Trigger], place: int
    ) -> Iterable[Observation]:
        spec = self.section
        if not self.context.shapes.matches(spec.filter, analysis):
            return ()
        group_by = [attribute(analysis, name) for name in spec.group_by]
        value: Any = 0
        if spec.aggregation not in ("count", "rate"):
            value = attribute(analysis, spec.metric)
            is_distinct = spec.aggregation == "distinct_count" and value is not None
            value = digest_of([value])[:12] if is_distinct else _number(value)
        return () if value is None or None in group_by else [Observation(group_by, "", value)]

    def accepts(self, fact: Fact) -> bool:
        is_distinct = self.section.aggregation == "distinct_count"
        return isinstance(fact.value, str if is_distinct else int | float)

    def advance(self, state: GroupState, facts: Sequence[Fact], out: StepResult) -> None:
        spec = self.section
        times, ids, values = (state.setdefault(key, []) for key in ("times", "ids", "values"))
        known = set(ids)
        for fact in facts:
            if fact.id in known:
                continue
            if fact.time <= state.get("floor", -inf):
                out.late += 1
                continue
            known.add(fact.id)
            at = bisect_right(times, fact.time)
            for column, item in ((times, fact.time), (ids, fact.id), (values, fact.value)):
                column.insert(at, item)
            if spec.baseline:
                _note_history(spec, spec.baseline, state, fact.time)
            if len(times) >= spec.min_events and (firing := _check(spec, state, fact, at)):
                out.firings.append(firing)
            if len(times) > _ALWAYS_KEPT:
                _prune(spec, state, fact.time, out)


def _number(value: Any) -> float | None:
    try:
        number = float(as_text(value))
    except ValueError:
        return None
    return number if isfinite(number) and abs(number) < 1e100 else None


def _check(spec: Behavior, state: GroupState, fact: Fact, at: int) -> Firing | None:
    times, fired = state["times"], state.get("fired", ())
    # Without a cooldown, every further event of one burst would alert again.
    cooldown = spec.cooldown or spec.window
    for end in _window_ends(spec, times, at):
        if any(abs(end - earlier) < cooldown for earlier in fired):
            continue
        first, last = bisect_right(times, end - spec.window), bisect_right(times, end)
        if last - first < spec.min_events:
            continue
        value = _aggregate(spec, state["values"], first, last)
        measured = _deviation(spec, spec.baseline, state, end, value) if spec.baseline else value
        compare = COMPARISONS["gt" if spec.operator == "deviation_from_baseline" else spec.operator]
        if measured is not None and compare(measured, spec.threshold):
            state["fired"] = [*fired, end][-_FIRINGS_KEPT:]
            return _firing(spec, replace(fact, time=end), int(end // cooldown), value)
    return None


def _window_ends(spec: Behavior, times: list[float], at: int) -> list[float]:
    """The ends of the windows to check for a new event.

    An event that arrives out of order also belongs to windows that end after it.
    """
    ends = times[at : bisect_left(times, times[at] + spec.window)]
    if spec.operator in ("lt", "lte"):
        return ends[-1:]
    if spec.aggregation in ("count", "rate") and not spec.baseline:
        return ends if len(times) >= spec.events_needed else []
    return [*ends[:: len(ends) // _WINDOWS_RECHECKED + 1], *ends[1:][-1:]]


def _aggregate(spec: Behavior, values: list[Any], first: int, last: int) -> float:
    match spec.aggregation:
        case "count":
            return last - first
        case "rate":
            return (last - first) / spec.window
        case "distinct_count":
            return len(set(values[first:last]))
        case "max":
            return float(max(values[first:last]))
    return float(sum(values[first:last])) / (last - first if spec.aggregation == "avg" else 1)


def _note_history(spec: Behavior, baseline: Baseline, state: GroupState, time: float) -> None:
    """Updates the history that a baseline is taken from.

    One value for each past window, laid end to end, in which the group was active.
    """
    slot, times = int(time // spec.window), state["times"]
    first, last = (bisect_left(times, n * spec.window) for n in (slot, slot + 1))
    history = state.setdefault("history", {})
    if first < last:
        history[str(slot)] = _aggregate(spec, state["values"], first, last)
    while len(history) > min(_HISTORY_AT_MOST, baseline.lookback / spec.window + 2):
        del history[min(history, key=int)]


def _deviation(
    spec: Behavior, baseline: Baseline, state: GroupState, end: float, value: float
) -> float | None:
    """How far a value is from the baseline. None until there is enough history to tell."""
    start = end - spec.window
    past = sorted(
        earlier
        for slot, earlier in state.get("history", {}).items()
        if start - baseline.lookback < (int(slot) + 1) * spec.window <= start
    )
    needs_history = baseline.source != "fixed" or baseline.deviation_unit == "stddev"
    if needs_history and len(past) < _HISTORY_AT_LEAST:
        return None
    if baseline.source == "fixed":
        usual = baseline.value or 0
    elif baseline.source == "rolling_mean":
        usual = statistics.fmean(past)
    else:
        usual = past[ceil(len(past) * baseline.percentile / 100) - 1]
    unit = statistics.pstdev(past) if baseline.deviation_unit == "stddev" else abs(usual)
    if not unit:
        return copysign(inf, value - usual) if value != usual else 0
    return float((value - usual) / unit)


def _prune(spec: Behavior, state: GroupState, now: float, out: StepResult) -> None:
    times = state["times"]
    stale = bisect_left(times, now - spec.window - LATENESS_SECONDS)
    surplus = len(times) - max(_KEPT_AT_MOST, 2 * int(spec.events_needed))
    if (count := min(max(stale, surplus), len(times) - _ALWAYS_KEPT)) > 0:
        out.evicted += max(0, count - bisect_left(times, now - spec.window))
        state["floor"] = times[count - 1] if times[count - 1] < now else state.get("floor", 0)
        for key in ("times", "ids", "values"):
            del state[key][:count]


def _firing(spec: Behavior, fact: Fact, period: int, value: float) -> Firing:
    window = f"{spec.window:g} s"
    evidence = f"{spec.aggregation} of {spec.metric} was {value:g} in {window}"
    values = {
        "behavioral.session_id": fact.origin.session_id,
        "behavioral.metric_value": f"{value:g}",
        "behavioral.window": window,
        "behavioral.threshold": f"{spec.threshold:g}",
    }
    # By period rather than by event, since which event tips the count depends on arrival order.
    evidence += f" ({spec.operator} {spec.threshold:g})"
    return Firing(str(period), fact, ["behavioral"], evidence, values)
