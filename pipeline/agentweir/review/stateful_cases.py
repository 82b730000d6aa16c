"""Runs the test cases of rules that span events, in each of the shapes that ATR writes them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from agentweir.base.digest_key import process_key
from agentweir.base.errors import AgentweirError
from agentweir.base.text import utf8
from agentweir.base.yaml_files import YamlFile
from agentweir.detect.across_events.model import Trigger
from agentweir.detect.origin import RecordOrigin
from agentweir.detect.result import StateResult
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.analysis import KIND, Analysis
from agentweir.events.json_values import as_object, as_text, embedded, first_text, items_of
from agentweir.events.model import Event, Outcome, Record
from agentweir.events.reader import Reading
from agentweir.repository.manifest import inside
from agentweir.review.cases import Case
from agentweir.rules.model import Rule
from agentweir.rules.stateful import LARGEST_COUNT, Behavior

_START = 1_800_000_000


def fires(scanner: Scanner, rule: Rule, case: Case) -> bool:
    run = ScanRun(scanner)
    given = embedded(case.written.get("input"))
    if case.location[1:2] in (("true_positive_streams",), ("true_negative_streams",)):
        return _fires_on_alerts(run, rule, given)
    events: list[Event] = []
    if "spans" in as_object(given):
        events = [_span(n, as_object(span)) for n, (_, span) in enumerate(items_of(given["spans"]))]
    elif isinstance(rule.stateful, Behavior) and "metric_value" in as_object(given):
        if given.get("in_cooldown"):
            _scan_events(run, list(_burst(rule.stateful, given, _START - rule.stateful.window)))
        events = list(_burst(rule.stateful, given, _START))
    fired = _scan_events(run, events)
    found = scan_to_the_end(run, case.written.get("events"))
    return rule.id in fired | {hit.rule_id for hit in found.hits}


def scan_to_the_end(run: ScanRun, records: Any) -> StateResult:
    """All that fires or is suppressed on a case's list of records, and when the run then ends."""
    found = StateResult()
    for number, (_, record) in enumerate(items_of(records)):
        # A second apart, unless they have times of their own.
        data, milliseconds = utf8(as_text(record)), (_START + number) * 1000
        result = run.scan(Record(data, f"case:{number}", timestamp_ms=milliseconds))
        found.hits += result.hits
        found.suppressed += result.suppressed
    last = run.finish()
    return StateResult(hits=found.hits + last.hits, suppressed=found.suppressed + last.suppressed)


def contradiction(rule: Rule, case: Case) -> str:
    """Why no engine could pass this case by following the rule, if that is so."""
    relied_on = as_object(as_object(embedded(case.written.get("input"))).get("attributes"))
    if isinstance(rule.stateful, Behavior):
        for name in relied_on.keys() - rule.stateful.filter.attributes.keys():
            return f"relies on the attribute {name}, which the rule's filter never reads"
    return ""


def _scan_events(run: ScanRun, events: list[Event]) -> set[str]:
    result = run.scan(Record(b"", "case"), Reading(Outcome.SCANNED, "case", events))
    return {hit.rule_id for hit in result.hits}


def _span(number: int, span: Mapping[str, Any]) -> Event:
    attributes = as_object(span.get("attributes")) | {KIND: span.get(KIND) or span.get("kind")}
    name = as_text(span.get("id")) or str(number)
    return Event(
        "agent_behavior",
        id=name,
        time=_START + number,
        metadata=attributes,
        trace_id="trace",
        span_id=name,
        is_span=True,
    )


def _burst(spec: Behavior, summary: Mapping[str, Any], start: float) -> Iterator[Event]:
    """Events that add up to the window that a case describes."""
    value = summary["metric_value"] if isinstance(summary["metric_value"], int | float) else 0
    by_aggregation = {"count": value, "rate": value * spec.window, "distinct_count": value}
    stated = summary.get("event_count")
    count = by_aggregation.get(spec.aggregation, stated if isinstance(stated, int) else 1)
    count = min(round(count), 2 * LARGEST_COUNT)
    passing = {
        name: test.among[0] if test.among else test.equals
        for name, test in spec.filter.attributes.items()
    }
    attributes = passing | as_object(summary.get("attributes")) | as_object(summary.get("group"))
    for number in range(count):
        each = {"sum": value / count, "distinct_count": number}.get(spec.aggregation, value)
        yield Event(
            "agent_behavior",
            id=f"{start} {number}",
            time=start + spec.window * number / count / 2,
            metadata=attributes,
            metrics={spec.metric: each},
        )


def _fires_on_alerts(run: ScanRun, rule: Rule, stream: Any) -> bool:
    """Whether a correlation fires on a case's stream of alerts.

    A stream lists alerts in ATR's event format, in place or in a file beside the rule.
    """
    if isinstance(stream, str):
        folder = Path(rule.path).parent
        lines = YamlFile.read(inside(folder, folder / stream)).data.decode(errors="replace")
        stream = [embedded(line) for line in lines.splitlines() if line.strip()]
    fired, origin = False, RecordOrigin(Record(b"", "case"), "case", process_key())
    for number, (_, written) in enumerate(items_of(stream)):
        if not isinstance(written, dict):
            raise AgentweirError(f"{rule.path}: entry {number + 1} of a stream is no JSON object")
        event = Event("agent_behavior", id=first_text(written, "atr.event_id") or str(number))
        event = replace(event, time=written.get("@timestamp", _START + number), metadata=written)
        event.session_id = first_text(written, "session.id")
        keys = ("atr.event_id", "atr.rule_id", "atr.category", "atr.matched_field")
        trigger = Trigger(*(first_text(written, key) for key in keys))
        facts = run.scanner.facts.find(Analysis(event), [trigger], origin, 0, _raise)
        fired |= any(hit.rule_id == rule.id for hit in run.add_facts(facts).hits)
    return fired


def _raise(stage: str, error: Exception) -> None:
    raise error
