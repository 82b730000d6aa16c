"""Picks from each event the little that stateful rules need. This runs on the busy path."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from agentweir.alerts.evidence import keepable
from agentweir.alerts.identity import event_identity, record_digest
from agentweir.alerts.model import Evidence
from agentweir.base.progress import Progress
from agentweir.base.text import utf8
from agentweir.base.times import parse_time
from agentweir.detect.across_events.model import EventOrigin, Fact
from agentweir.detect.across_events.shape_matcher import ShapeMatcher
from agentweir.detect.across_events.traces import EARLIER, TARGET, VALUE
from agentweir.detect.enrichment import label
from agentweir.events.attributes import KIND, attribute, kind_of
from agentweir.events.json_values import as_text, items_of
from agentweir.events.model import MAIN_FIELD, Event, Record
from agentweir.rules.model import Rule, matches_any
from agentweir.rules.shapes import Shape
from agentweir.rules.stateful import Behavior, Correlation, Step, ToolChange, Trace

_DOMAINS = {"trace": "trace.id", "session": "session.id", "conversation": "conversation.id"}
_SHOWN_ATTRIBUTE = re.compile(r"_span\.attributes\.([\w.]+)")
_LONGEST_DEFINITION = 8_000
_LONGEST_VALUE = 120
_UPSTREAM_KEPT = 20

_Claim = tuple[Sequence[Any], str, Any]
"""The values that name a group, a role within it, and a value."""


class Trigger(NamedTuple):
    """An alert, as a step of a correlation sees it."""

    alert_id: str
    rule_id: str
    category: str
    field: str


class FactFinder:
    def __init__(self, rules: Iterable[Rule], evidence: Evidence, progress: Progress) -> None:
        self._evidence = evidence
        self._rules = [rule for rule in rules if rule.runs and rule.stateful]
        shapes = (s for rule in self._rules if rule.stateful for s in rule.stateful.shapes())
        self._shapes = ShapeMatcher(shapes, progress)
        self._has_chains = any(isinstance(rule.stateful, Correlation) for rule in self._rules)
        self._by_type = {
            kind: [rule for rule in self._rules if _concerns_any_plain(rule, kind)]
            for kind in MAIN_FIELD
        }

    def find(
        self, event: Event, alerts: Sequence[Trigger], record: Record, log_format: str, place: int
    ) -> list[Fact]:
        """``place`` orders the events of one record, which all have its time."""
        is_plain = not (
            event.metadata or event.definition or event.is_span or (alerts and self._has_chains)
        )
        if not (rules := self._by_type[event.type] if is_plain else self._rules):
            return []
        claims = [
            (rule, claim)
            for rule in rules
            if not rule.event_types or event.type in rule.event_types
            for claim in self._claims(rule, event, alerts, place)
        ]
        if not claims:
            return []
        moment = parse_time(event.time) or parse_time(record.timestamp_ms)
        # With no time at all, order is still known, but a rate is not.
        claims = [c for c in claims if moment or not isinstance(c[0].stateful, Behavior)]
        when = moment.timestamp() if moment else time.time()
        fact_id = event_identity(event, record.source).hex()[:16]
        names = (
            event.path,
            event.id,
            event.type,
            event.session_id,
            event.agent_id,
            event.tool_name,
        )
        labels = map(label, (*names, event.trace_id, event.span_id))
        origin = EventOrigin(label(record.source), log_format, record_digest(record.data), *labels)
        return [
            Fact(f"{rule.id} {_digest(group)}", fact_id, when, role, value, origin)
            for rule, (group, role, value) in claims
        ]

    def _claims(
        self, rule: Rule, event: Event, alerts: Sequence[Trigger], place: int
    ) -> Iterable[_Claim]:
        match spec := rule.stateful:
            case Behavior():
                return self._measurement(spec, event)
            case Correlation():
                return self._steps(spec, event, alerts, place)
            case Trace() if event.is_span or (event.trace_id and KIND in (event.metadata or ())):
                return self._span(rule, spec, event)
            case ToolChange() if event.definition and event.server and event.tool_name:
                return [_definition(event, self._evidence)]
        return ()

    def _measurement(self, spec: Behavior, event: Event) -> Iterable[_Claim]:
        if event.is_history or not _stands_for_its_span(event):
            return ()
        if not self._shapes.matches(spec.filter, event):
            return ()
        group = [attribute(event, name) for name in spec.group_by]
        value: Any = 0
        if spec.aggregation not in ("count", "rate"):
            value = attribute(event, spec.metric)
            is_distinct = spec.aggregation == "distinct_count" and value is not None
            value = _digest([value])[:12] if is_distinct else _number(value)
        return () if value is None or None in group else [(group, "", value)]

    def _span(self, rule: Rule, spec: Trace, event: Event) -> Iterator[_Claim]:
        def described() -> dict[str, Any]:
            names = _SHOWN_ATTRIBUTE.findall(rule.message_template)
            shown = {
                n: keepable(as_text(attribute(event, n)), _LONGEST_VALUE, self._evidence)
                for n in names
            }
            return {"kind": label(kind_of(event)), "attributes": shown}

        for name, target, earlier in spec.orders() if event.trace_id else ():
            for part, shapes in ((TARGET, [target]), (EARLIER, earlier or [])):
                if any(self._shapes.matches(shape, event) for shape in shapes):
                    yield [event.trace_id], f"{name} {part}", described()
        for index, invariant in enumerate(spec.invariant):
            domain = attribute(event, _DOMAINS.get(invariant.across, invariant.across))
            value = attribute(event, invariant.attribute)
            if domain is not None and value is not None:
                said = {"attribute": invariant.attribute, "digest": _digest([value])}
                # Each agent adds itself to a chain that is a list, so its root names it.
                group = [invariant.attribute, invariant.across, [*items_of(domain), ("", "")][0][1]]
                yield group, f"invariant.{index} {VALUE}", described() | said

    def _steps(
        self, spec: Correlation, event: Event, alerts: Sequence[Trigger], place: int
    ) -> Iterator[_Claim]:
        for step in spec.source_rules:
            chosen = [alert for alert in alerts if _selects(step, alert)] if alerts else []
            if chosen or (step.event and self._is_step(step.event, event)):
                group = [_join_value(event, key) for key in _join_keys(spec)]
                if None not in group:
                    upstream = attribute(event, "evidence.upstream_chain")
                    upstream = items_of(upstream or attribute(event, "upstream_chain"))
                    value = {
                        "place": place,
                        "rule_id": chosen[0].rule_id if chosen else "",
                        "alerts": [alert.alert_id for alert in chosen],
                        "upstream": [
                            label(as_text(name)) for _, name in upstream[-_UPSTREAM_KEPT:]
                        ],
                    }
                    yield group, step.alias, value

    def _is_step(self, shape: Shape, event: Event) -> bool:
        is_new = not event.is_history and _stands_for_its_span(event)
        return is_new and self._shapes.matches(shape, event)


def _concerns_any_plain(rule: Rule, event_type: str) -> bool:
    """Whether an event with no alert and no attributes could matter, judging by its type alone."""
    if not isinstance(rule.stateful, Behavior | Correlation):
        return False
    kind = kind_of(Event(event_type, tool_name="any"))
    tests = (shape.attributes.get(KIND) for shape in rule.stateful.shapes())
    return any(not test or kind in (test.among or [test.equals or kind]) for test in tests)


def _stands_for_its_span(event: Event) -> bool:
    """One span gives several events, yet must count once. A call counts as its own event."""
    if event.is_span:
        return kind_of(event) != "TOOL"
    return not event.within_span or event.type == "tool_call"


def _selects(step: Step, alert: Trigger) -> bool:
    return step.names(alert.rule_id, alert.category) and matches_any(alert.field, step.field)


def _join_keys(spec: Correlation) -> list[str]:
    logic = spec.correlation_logic
    # These two are what the window and the links are about, so they cannot also be equal.
    spanned = ["session.id"] if logic.window.type == "session_chain" else []
    keys = [k for k in logic.join_keys if k not in spanned and "upstream_chain" not in k]
    return keys + ([logic.value_overlap_field] if logic.type == "value_overlap" else [])


def _join_value(event: Event, key: str) -> Any:
    """For ``list[*].name``, the list's first entry: the root that a whole chain shares."""
    path, star, inner = key.partition("[*]")
    value = attribute(event, path)
    if star and (entries := items_of(value)):
        value = entries[0][1]
        return value.get(inner[1:]) if inner and isinstance(value, dict) else value
    return value


def _definition(event: Event, evidence: Evidence) -> _Claim:
    value = {
        "server": label(event.server),
        "digest": _digest([event.definition]),
        "text": keepable(event.definition, _LONGEST_DEFINITION, evidence),
    }
    return [event.server, event.tool_name], "", value


def _number(value: Any) -> float | None:
    try:
        number = float(as_text(value))
    except ValueError:
        return None
    return number if math.isfinite(number) and abs(number) < 1e100 else None


def _digest(values: Sequence[Any]) -> str:
    return sha256(b"\xff".join([utf8(as_text(value)) for value in values])).hexdigest()[:24]
