"""Moves one group's state on by facts, or by time, and turns what fires into alerts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from agentweir.alerts.model import Alert
from agentweir.detect.across_events import chains, tool_changes, traces, windows
from agentweir.detect.across_events.model import FORMAT, Fact, Firing, GroupState, StepResult
from agentweir.detect.enrichment import Enricher
from agentweir.detect.matcher import ConditionMatch, Hit
from agentweir.detect.suppression import Suppressed, Suppressor
from agentweir.events.model import Event
from agentweir.patterns.text import Span
from agentweir.rules.model import Rule, RuleSet
from agentweir.rules.stateful import Behavior, Correlation, Stateful, ToolChange, Trace

GRACE_SECONDS = 60.0

_TRACE_SECONDS = 3600
_LONGEST_SECONDS = 90 * 86_400


@dataclass(slots=True)
class StateResult:
    hits: list[Alert] = field(default_factory=list)
    suppressed: list[Suppressed] = field(default_factory=list)
    losses: Counter[str] = field(default_factory=Counter)
    """Counts under "late", "evicted_entry" and "evicted_group"."""


class StateEngine:
    """Holds no state itself. ``now`` is the processing time, in seconds."""

    def __init__(self, rules: RuleSet, enricher: Enricher, suppressor: Suppressor) -> None:
        self._rules = {rule.id: rule for rule in rules.rules if rule.runs and rule.stateful}
        self._enricher = enricher
        self._suppressor = suppressor

    def __bool__(self) -> bool:
        return bool(self._rules)

    def advance(
        self,
        group: str,
        state: GroupState | None,
        facts: Sequence[Fact],
        now: float,
        found: StateResult,
        grace: float = GRACE_SECONDS,
    ) -> GroupState | None:
        """The new state, which may be the old one changed in place. None if there is none to keep.

        It says when it ``expires``, and when it is ``due`` for ``settle``, if it is. Facts count
        one by one, so where batches begin and end makes no difference.
        """
        rule = self._rules.get(group.partition(" ")[0])
        if rule is None or rule.stateful is None:
            return state
        spec, out = rule.stateful, StepResult()
        # Entries that were gathered for another aggregate or other steps would be misread.
        if state is None or state["for"] != _meaning(spec):
            state = {"format": FORMAT, "for": _meaning(spec)}
        facts = [fact for fact in facts if _fits(spec, fact)]
        match spec:
            case Behavior():
                windows.advance(spec, state, facts, out)
            case Trace():
                traces.advance(spec, state, facts, out, now + grace)
            case Correlation():
                chains.advance(spec, state, facts, out)
            case ToolChange():
                tool_changes.advance(state, facts, out)
        state["expires"] = now + _lifetime(spec) + grace
        self._report(rule, group, out, found)
        return state

    def settle(self, group: str, state: GroupState, found: StateResult) -> None:
        """Judges what was still missing when the state became ``due``."""
        out = StepResult()
        traces.judge_absence(state, out)
        if rule := self._rules.get(group.partition(" ")[0]):
            self._report(rule, group, out, found)

    def _report(self, rule: Rule, group: str, out: StepResult, found: StateResult) -> None:
        if out.late or out.evicted:
            found.losses += Counter(late=out.late, evicted_entry=out.evicted)
        for firing in out.firings:
            if set(firing.conditions) <= rule.conditions_off:
                continue
            kept, suppressed = self._suppressor.apply([_as_hit(rule, firing)], _as_event(firing))
            found.suppressed += suppressed
            if kept:
                found.hits.append(self._enricher.alert_across_events(rule, group, firing))


def _as_hit(rule: Rule, firing: Firing) -> Hit:
    span = Span(firing.evidence, 0, len(firing.evidence))
    return Hit(rule, [ConditionMatch(rule.method, "", span)], undecided=False)


def _as_event(firing: Firing) -> Event:
    origin = firing.fact.origin
    return Event(origin.event_type, agent_id=origin.agent_id, tool_name=origin.tool_name)


def _meaning(spec: Stateful) -> str:
    if isinstance(spec, Behavior):
        return f"{spec.aggregation} {spec.metric} {spec.window if spec.baseline else ''}"
    return type(spec).__name__


def _fits(spec: Stateful, fact: Fact) -> bool:
    """During a reload, a fact can come from a worker that runs another version of the rule."""
    if isinstance(spec, Behavior):
        wanted = str if spec.aggregation == "distinct_count" else int | float
        return isinstance(fact.value, wanted)
    key = {Trace: "kind", Correlation: "alerts", ToolChange: "server"}[type(spec)]
    return isinstance(fact.value, dict) and key in fact.value


def _lifetime(spec: Stateful) -> float:
    match spec:
        case Behavior():
            history = spec.baseline.lookback if spec.baseline else 0
            return max(spec.window, spec.cooldown or 0, history) + windows.LATENESS_SECONDS
        case Correlation():
            return (
                min(spec.correlation_logic.window.seconds, _LONGEST_SECONDS)
                + windows.LATENESS_SECONDS
            )
        case ToolChange():
            return spec.remember
    return _TRACE_SECONDS
