"""Record -> events -> hits -> alerts. ``scan``, the worker and the Python API all run this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agentweir.alerts.identity import record_digest
from agentweir.alerts.model import Alert, Evidence
from agentweir.base.errors import AgentweirError
from agentweir.base.progress import Progress, silent
from agentweir.detect.across_events.engine import StateEngine, StateResult
from agentweir.detect.across_events.facts import FactFinder, Trigger
from agentweir.detect.across_events.memory import MemoryState
from agentweir.detect.across_events.model import Fact
from agentweir.detect.enrichment import Enricher
from agentweir.detect.matcher import Matcher
from agentweir.detect.suppression import Suppressed, Suppressor
from agentweir.events.model import Outcome, Record
from agentweir.events.reader import UNKNOWN, Reading, RecordReader
from agentweir.rules.model import RuleSet


@dataclass(slots=True)
class ScanResult:
    outcome: Outcome
    log_format: str
    reason: str
    """Why the record is broken or unrecognised."""
    events: int
    hits: list[Alert]
    """Of every status."""
    suppressed: Sequence[Suppressed] = ()
    facts: Sequence[Fact] = ()
    """For the rules that span events."""


class Scanner:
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
        self.matcher = Matcher(rules.rules, progress, remember_texts=remember_texts)
        self.suppressor = Suppressor(rules.exemptions, progress)
        self._enricher = Enricher(rules.version, evidence)
        self.facts = FactFinder(rules.rules, evidence, progress)
        self.engine = StateEngine(rules, self._enricher, self.suppressor)

    def scan(self, record: Record, reading: Reading | None = None) -> ScanResult:
        """Never raises for what a record holds: one bad record must not stop its neighbours."""
        try:
            outcome, log_format, events, reason = reading or self.reader.read(record)
            alerts: list[Alert] = []
            suppressed: list[Suppressed] = []
            facts: list[Fact] = []
            digest, with_text = "", 0
            for place, event in enumerate(events):
                triggers = []
                with_text += not event.is_span
                if hits := self.matcher.match(event):
                    hits, excepted = self.suppressor.apply(hits, event)
                    suppressed += excepted
                    digest = digest or record_digest(record.data)
                    found = self._enricher.alerts(hits, event, record, log_format, digest)
                    alerts += found
                    triggers = [
                        Trigger(alert.alert_id, alert.rule_id, alert.category, alert.field)
                        for alert in found
                        if alert.status == "alert"
                    ]
                facts += self.facts.find(event, triggers, record, log_format, place)
        except Exception as error:
            # The message might quote the record, so only the kind of fault is given.
            reason = f"agentweir failed on this record with {type(error).__name__}"
            return ScanResult(Outcome.BROKEN, UNKNOWN, reason, 0, [])
        if len(events) > 1:
            # Two spans of one record can tell of the same event.
            alerts = list({(a.alert_id, a.status): a for a in reversed(alerts)}.values())[::-1]
        return ScanResult(outcome, log_format, reason, with_text, alerts, suppressed, facts)


class ScanRun:
    """Records scanned in turn by one process, which keeps the state that spans events."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.state = MemoryState(scanner.engine)
        self.losses: Counter[str] = Counter()

    def scan(self, record: Record, reading: Reading | None = None) -> ScanResult:
        return self.complete(self.scanner.scan(record, reading))

    def complete(self, result: ScanResult) -> ScanResult:
        """Adds what the record's facts set off."""
        if result.facts:
            found = self.state.add(result.facts)
            result.hits += found.hits
            result.suppressed = [*result.suppressed, *found.suppressed]
            self.losses.update(found.losses)
        return result

    def finish(self) -> StateResult:
        found = self.state.finish()
        found.losses = self.losses
        return found


class Tally:
    """Counts what became of records, so that "no alerts" can be told from "nothing scanned"."""

    def __init__(self) -> None:
        self.records: Counter[tuple[str, Outcome]] = Counter()
        self.hits: Counter[str] = Counter()
        self.suppressed: Counter[str] = Counter()
        self.events = 0
        self.bytes = 0

    def add(self, record: Record, result: ScanResult) -> None:
        self.records[result.log_format, result.outcome] += 1
        self.events += result.events
        self.bytes += len(record.data)
        if result.hits or result.suppressed:
            self.add_hits(result.hits, result.suppressed)

    def add_hits(self, hits: Iterable[Alert], suppressed: Iterable[Suppressed]) -> None:
        self.hits.update(hit.status for hit in hits)
        self.suppressed.update(exception_id for exception_id, _ in suppressed)

    def total(self, outcome: Outcome) -> int:
        return sum(count for key, count in self.records.items() if key[1] is outcome)

    def lines(self) -> list[str]:
        totals = {"record": self.records.total(), "event": self.events, "alert": self.hits["alert"]}
        parts = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in totals.items()]
        parts += [f"{n:,} {status}" for status, n in self.hits.items() if n and status != "alert"]
        lines = [", ".join(parts)]
        for name in sorted({name for name, _ in self.records}):
            counts = [(self.records[name, outcome], outcome) for outcome in Outcome]
            described = (f"{n:,} {outcome.replace('_', ' ')}" for n, outcome in counts if n)
            lines.append(f"  {name}: {', '.join(described)}")
        return lines + [
            f"  exception {name}: {n:,} suppressed" for name, n in self.suppressed.items()
        ]
