"""Picks from each event the little that stateful rules need. This runs on the busy path."""

from collections.abc import Iterable, Sequence
from typing import Any

from agentweir.detect.across_events.method import EventKind, Observation, StatefulMethod, digest_of
from agentweir.detect.across_events.model import EventOrigin, Fact, Trigger
from agentweir.detect.across_events.shape_matcher import counts_once
from agentweir.detect.faults import ENRICHMENT, OnFault
from agentweir.detect.labels import LONGEST_LABEL, label
from agentweir.detect.origin import RecordOrigin
from agentweir.events.analysis import KIND, Analysis

_MOST_KINDS = 1_000


class FactFinder:
    def __init__(self, methods: Sequence[StatefulMethod[Any]]) -> None:
        self._methods = methods
        self._by_kind: dict[EventKind, list[StatefulMethod[Any]]] = {}

    def find(
        self,
        analysis: Analysis,
        alerts: Sequence[Trigger],
        record: RecordOrigin,
        place: int,
        on_fault: OnFault,
    ) -> list[Fact]:
        """The facts of one event. ``place`` orders a record's events, which all have its time."""
        if not self._methods:
            return []
        kind = _kind_of(analysis, bool(alerts))
        if (methods := self._by_kind.get(kind)) is None:
            methods = self._readers_of(kind)
        observed = []
        for method in methods:
            try:
                for observation in method.observe(analysis, alerts, place):
                    observed.append((method, observation))
            except Exception as error:
                on_fault(method.name, error)
        try:
            return _facts(observed, analysis, record) if observed else []
        except Exception as error:
            on_fault(ENRICHMENT, error)
            return []

    def _readers_of(self, kind: EventKind) -> list[StatefulMethod[Any]]:
        typed = [m for m in self._methods if kind.type in (m.rule.event_types or [kind.type])]
        methods = [method for method in typed if method.reads(kind)]
        # A log names the kinds of its spans, and could fill the memory with them.
        if len(self._by_kind) < _MOST_KINDS and len(kind.span_kind) <= LONGEST_LABEL:
            self._by_kind[kind] = methods
        return methods


def _kind_of(analysis: Analysis, has_alerts: bool) -> EventKind:
    event, span_kind = analysis.event, analysis.span_kind
    return EventKind(
        event.type,
        span_kind,
        counts_once(analysis),
        event.is_span or bool(event.trace_id and KIND in (event.metadata or ())),
        bool(event.definition),
        has_alerts,
    )


def _facts(
    observed: list[tuple[StatefulMethod[Any], Observation]],
    analysis: Analysis,
    record: RecordOrigin,
) -> list[Fact]:
    event = analysis.event
    moment = record.time_of(event)
    when = moment.timestamp() if moment else record.read_at
    fact_id = analysis.identity(record.source)[:8].hex()
    labels: Iterable[str] = (
        record.source,
        record.log_format,
        record.digest,
        event.path,
        event.id,
        event.type,
        event.session_id,
        event.agent_id,
        event.tool_name,
        event.trace_id,
        event.span_id,
        event.user_id,
        event.server,
    )
    if len(joined := "".join(labels)) > LONGEST_LABEL or not joined.isascii():
        labels = map(label, labels)
    origin = EventOrigin(*labels)
    return [
        Fact(
            f"{method.rule.id} {digest_of(own.group_by)}",
            fact_id,
            when,
            own.role,
            own.value,
            origin,
        )
        for method, own in observed
        if moment or not method.needs_event_time
    ]
