"""Whether a rule set is fit to run: the same tests for a pull request and for a reload."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from agentweir.base.digest_key import process_key
from agentweir.base.errors import Problem
from agentweir.base.progress import Progress, silent
from agentweir.base.text import utf8
from agentweir.base.yaml_files import YamlFile
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.enforcement.findings import examine
from agentweir.enforcement.gate import Gate, Occasion
from agentweir.enforcement.session_log import SessionLog
from agentweir.events.json_values import as_text, items_of
from agentweir.events.model import Record
from agentweir.review.self_test import run_cases
from agentweir.review.stateful_cases import scan_to_the_end
from agentweir.rules.model import RESPONSES, Rule, RuleSet


class TuningCaseResult(NamedTuple):
    entry: str
    """exception or response."""
    name: str
    place: Problem
    kind: str
    number: int
    failure: str
    """Empty if the case passed."""

    def problem(self) -> Problem:
        message = f"{self.entry} {self.name}: {self.kind} case {self.number} {self.failure}"
        return replace(self.place, message=message, code="test")


def deployment_problems(rules: RuleSet, progress: Progress = silent) -> list[Problem]:
    """What keeps a rule set from a worker. Pinned sources are not ours to mend, so they pass."""
    local = [rule for rule in rules.rules if rule.is_local and not rule.switched_off]
    problems = [why_it_cannot_run(rule) for rule in local if rule.cannot_run]
    problems += [r.problem() for r in run_cases(local, rules, progress) if r.verdict == "failed"]
    results = [*run_exception_cases(rules, progress, only_local=True)]
    results += run_response_cases(rules, progress)
    return problems + [result.problem() for result in results if result.failure]


def why_it_cannot_run(rule: Rule) -> Problem:
    words = rule.cannot_run.split()
    if words[0] == "condition":
        name = words[1].rstrip(":")
        location: list[Any] = ["detection", "conditions", int(name) if name.isdigit() else name]
        location.append("value")
    else:
        location = ["detection", "condition" if words[0].startswith("detection.") else "method"]
    code = "bad-regex" if "pattern" in words and words[0] == "condition" else "cannot-run"
    message = f"{rule.id} cannot run: {rule.cannot_run}"
    return YamlFile.read(Path(rule.path)).problem(location, message, code, document=rule.document)


def run_exception_cases(
    rules: RuleSet, progress: Progress = silent, *, only_local: bool = False
) -> Iterator[TuningCaseResult]:
    chosen = (exemption for exemption in rules.exemptions if exemption.is_local or not only_local)
    tested = [exemption for exemption in chosen if exemption.suppresses or exemption.keeps]
    if not tested:
        return
    scanner = _timeless_scanner(rules, progress)
    for exemption in tested:
        for kind, records in (("suppresses", exemption.suppresses), ("keeps", exemption.keeps)):
            for number, record in enumerate(records):
                result = (
                    scan_to_the_end(ScanRun(scanner), record["events"])
                    if _is_a_session(record)
                    else scanner.scan(Record(as_text(record).encode(), "test"))
                )
                if kind == "suppresses":
                    holds = any(name == exemption.id for name, _ in result.suppressed)
                else:
                    holds = any(hit.rule_id in exemption.rules for hit in result.hits)
                failure = "suppressed nothing" if kind == "suppresses" else "did not alert"
                named = exemption.id, exemption.place, kind, number
                yield TuningCaseResult("exception", *named, "" if holds else failure)


def run_response_cases(rules: RuleSet, progress: Progress = silent) -> Iterator[TuningCaseResult]:
    """Tries each case as a guard would, for an agent that can carry out every response."""
    if not any(cases for entry in rules.responses for cases in entry.tests.values()):
        return
    scanner = _timeless_scanner(rules, progress)
    for entry in rules.responses:
        for expected, cases in entry.tests.items():
            for number, case in enumerate(cases):
                given = _last_response(scanner, case["events"] if _is_a_session(case) else [case])
                failure = "" if given == expected else f"gave {given}"
                name = f"of line {entry.place.line}"
                yield TuningCaseResult("response", name, entry.place, expected, number, failure)


def _last_response(scanner: Scanner, records: Any) -> str:
    gate, given = Gate(scanner, SessionLog()), "nothing, since it has no record"
    for where, record in items_of(records):
        findings = examine(scanner, Record(utf8(as_text(record)), f"case{where}"), process_key())
        ruling = gate.decide(findings, Occasion(findings.moment, RESPONSES))
        given = f"an error: {ruling.problem}" if ruling.problem else ruling.decision.action
    return given


def _timeless_scanner(rules: RuleSet, progress: Progress) -> Scanner:
    """As if no exception had expired, or the calendar alone could block an urgent commit."""
    timeless = tuple(replace(exemption, expires=None) for exemption in rules.exemptions)
    return Scanner(replace(rules, exemptions=timeless), progress)


def _is_a_session(case: Mapping[str, Any]) -> bool:
    return "events" in case and case.keys() <= {"events", "description"}
