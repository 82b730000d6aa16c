"""Records -> events -> hits -> alerts. ``scan``, the worker and the Python API all run this."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from agentweir.alerts.identity import record_digest
from agentweir.alerts.model import Alert, Evidence
from agentweir.base.errors import AgentweirError
from agentweir.base.progress import Progress, silent
from agentweir.detect import faults
from agentweir.detect.across_events.engine import StateEngine
from agentweir.detect.across_events.facts import FactFinder
from agentweir.detect.across_events.model import Trigger
from agentweir.detect.enrichment import Enricher
from agentweir.detect.event_method import EventMethod
from agentweir.detect.hits import Hit
from agentweir.detect.matcher import Matcher
from agentweir.detect.methods import build_event_methods, build_stateful_methods
from agentweir.detect.result import ScanResult
from agentweir.detect.suppression import Suppressor
from agentweir.events.model import Event, Outcome, Record
from agentweir.events.reader import UNKNOWN, Reading, RecordReader
from agentweir.rules.model import RuleSet


class Scanner:
    """Runs one rule set. It keeps no state that spans events, but gives the facts for it."""

    def __init__(
        self,
        rules: RuleSet,
        progress: Progress = silent,
        *,
        reader: RecordReader | None = None,
        evidence: Evidence = "redacted",
        remember_texts: bool = True,
    ) -> None:
        if not any(rule.runs for rule in rules.rules):
            first = rules.rules[0]
            raise AgentweirError(f"none of the rules runs. {first.id}: {first.reason}")
        self.rules = rules
        self.reader = reader or RecordReader()
        self.methods = build_event_methods(rules.rules, progress, remember_texts=remember_texts)
        self.matcher = next(method for method in self.methods if isinstance(method, Matcher))
        self.suppressor = Suppressor(rules.exemptions, progress)
        self._enricher = Enricher(rules.version, evidence)
        stateful = build_stateful_methods(rules.rules, evidence, progress)
        self.facts = FactFinder(stateful)
        self.engine = StateEngine(stateful, self._enricher, self.suppressor)

    def scan(self, record: Record, reading: Reading | None = None) -> ScanResult:
        return self.scan_batch([record], [reading])[0]

    def scan_batch(
        self, records: Sequence[Record], readings: Sequence[Reading | None] = ()
    ) -> list[ScanResult]:
        """One result for each record. ``readings`` are for records that have been read already.

        It never raises for what a record holds. If a stage fails on an event, the other stages,
        events and records go on, and that record's result tells of the fault.
        """
        read = [self._read(record, reading) for record, reading in zip_longest(records, readings)]
        events = [event for _, own in read for event in own]
        owners = [result for result, own in read for _ in own]
        hits, start = self._match_batch(events, owners), 0
        for record, (result, own) in zip(records, read, strict=True):
            self._conclude(record, result, own, hits[start : start + len(own)])
            start += len(own)
        return [result for result, _ in read]

    def match(self, event: Event) -> list[Hit]:
        """The hits of every method on one event, before exceptions. A fault is raised."""
        return [hit for method in self.methods for hit in method.match(event)]

    def _read(self, record: Record, reading: Reading | None) -> tuple[ScanResult, list[Event]]:
        try:
            outcome, log_format, events, reason = reading or self.reader.read(record)
        except Exception as error:
            result = ScanResult(Outcome.BROKEN, UNKNOWN, "", 0, [])
            result.note_error(faults.READ, error)
            return result, []
        return ScanResult(outcome, log_format, reason, 0, []), events

    def _match_batch(self, events: list[Event], owners: list[ScanResult]) -> list[list[Hit]]:
        """The hits of each event, from all methods, in the order of their rules' ids."""
        hits, *others = [_hits_of(method, events, owners) for method in self.methods]
        for other in others:
            for place, more in enumerate(other):
                if more:
                    hits[place] = sorted(hits[place] + more, key=lambda hit: hit.rule.id)
        return hits

    def _conclude(
        self, record: Record, result: ScanResult, events: list[Event], hits: list[list[Hit]]
    ) -> None:
        """Turns a record's hits into alerts, and its events and alerts into facts."""
        digest = record_digest(record.data) if any(hits) else ""
        for place, event in enumerate(events):
            result.events += not event.is_span
            triggers = []
            if hits[place]:
                alerts = self._alerts(hits[place], event, record, digest, result)
                result.hits += alerts
                triggers = [
                    Trigger(alert.alert_id, alert.rule_id, alert.category, alert.field)
                    for alert in alerts
                    if alert.status == "alert"
                ]
            result.facts += self.facts.find(
                event, triggers, record, result.log_format, place, result.note_error
            )
        if len(events) > 1 and result.hits:
            # Two spans of one record can tell of the same event.
            distinct = {(hit.alert_id, hit.status): hit for hit in reversed(result.hits)}
            result.hits = list(distinct.values())[::-1]

    def _alerts(
        self, hits: list[Hit], event: Event, record: Record, digest: str, result: ScanResult
    ) -> list[Alert]:
        try:
            hits, suppressed = self.suppressor.apply(hits, event)
            result.suppressed += suppressed
        except Exception as error:
            # The hits stand: a false alarm is better than a lost alert.
            result.note_error(faults.EXCEPTIONS, error)

        def enriched(some: list[Hit]) -> list[Alert]:
            try:
                return self._enricher.alerts(some, event, record, result.log_format, digest)
            except Exception as error:
                result.note_error(faults.ENRICHMENT, error)
            return [alert for hit in some for alert in enriched([hit])] if len(some) > 1 else []

        return enriched(hits)


def _hits_of(method: EventMethod, events: list[Event], owners: list[ScanResult]) -> list[list[Hit]]:
    """One method's hits on each event. After a fault it tries the events one by one."""
    try:
        return method.match_batch(events)
    except Exception as error:
        if len(events) == 1:
            owners[0].note_error(method.name, error)
            return [[]]
    pairs = zip(events, owners, strict=True)
    return [_hits_of(method, [event], [owner])[0] for event, owner in pairs]
