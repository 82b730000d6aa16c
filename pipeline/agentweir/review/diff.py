"""The alerts that a change of rules gains and loses on the same logs."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import SecretStr

from agentweir.alerts.model import Alert
from agentweir.base.errors import AgentweirError
from agentweir.base.progress import Progress
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Outcome, Record
from agentweir.events.reader import RecordReader
from agentweir.repository import sources
from agentweir.repository.fetch import is_git_url
from agentweir.rules.model import RESPONSES, GuardResponse, Rule, RuleSet
from agentweir.rules.responses import moment_of, response_to
from agentweir.rules.states import standings
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings

Stops = dict[tuple[str, str], GuardResponse]
"""The calls that a guard would deny or ask about, by their source and path."""


@dataclass
class RuleChange:
    rule_id: str
    title: str
    alerts: dict[str, set[str]] = field(default_factory=dict)
    """Alert ids under "gained", "lost" and "regraded", and where a guard's response to a call
    changes, under "stricter" and "laxer"."""
    examples: dict[str, list[Alert]] = field(default_factory=dict)

    def count(self, kind: str) -> int:
        return len(self.alerts.get(kind, ()))


@dataclass
class Difference:
    records: int = 0
    unscanned: list[str] = field(default_factory=list)
    rules: dict[str, RuleChange] = field(default_factory=dict)
    silenced: list[Rule] = field(default_factory=list)
    """The old rules that could alert, and are now removed, off, shadow or only suspicion."""
    critical_losses: set[str] = field(default_factory=set)
    """The ids of silenced critical rules, and of rules with a critical alert lost or lowered."""

    stops: tuple[Stops, Stops] = field(default_factory=lambda: ({}, {}))
    """Under the old rules and under the new."""

    def total(self, kind: str) -> int:
        return sum(change.count(kind) for change in self.rules.values())

    def changes(self) -> list[RuleChange]:
        return sorted(self.rules.values(), key=lambda c: -c.count("gained") - c.count("lost"))


def compare(old: Scanner, new: Scanner, records: Iterable[Record], examples: int) -> Difference:
    alerting = {rule.id for rule in _alerting(new)}
    difference = Difference(silenced=[rule for rule in _alerting(old) if rule.id not in alerting])
    difference.critical_losses = {r.id for r in difference.silenced if r.severity == "critical"}

    def note(kind: str, alert: Alert) -> None:
        change = difference.rules.setdefault(alert.rule_id, RuleChange(alert.rule_id, alert.title))
        ids = change.alerts.setdefault(kind, set())
        # An alert that is gained or lost is shown once, though its response changes too.
        is_shown = any(alert is one for own in change.examples.values() for one in own)
        if alert.alert_id not in ids and len(ids) < examples and not is_shown:
            change.examples.setdefault(kind, []).append(alert)
        ids.add(alert.alert_id)

    def compare_hits(*hits: list[Alert]) -> None:
        before, after = ({h.alert_id: h for h in found if h.status == "alert"} for found in hits)
        for alert_id, alert in (before | after).items():
            if alert_id not in before or alert_id not in after:
                note("gained" if alert_id in after else "lost", alert)
            elif before[alert_id].severity != alert.severity:
                note("regraded", alert)
            was, now = (
                _note_stop(scanner.rules, own.get(alert_id), stops)
                for scanner, own, stops in zip(
                    (old, new), (before, after), difference.stops, strict=True
                )
            )
            if was != now:
                note("stricter" if RESPONSES.index(now) > RESPONSES.index(was) else "laxer", alert)
        still_critical = {key for key, alert in after.items() if alert.severity == "critical"}
        for alert_id, alert in before.items():
            if alert.severity == "critical" and alert_id not in still_critical:
                difference.critical_losses.add(alert.rule_id)

    runs = ScanRun(old), ScanRun(new)
    for record in records:
        difference.records += 1
        reading = old.reader.read(record)
        results = [run.scan(record, reading) for run in runs]
        for result in results:
            if result.outcome is Outcome.BROKEN or any(
                h.status == "undecided" for h in result.hits
            ):
                difference.unscanned.append(f"{record.source}: {result.reason or 'undecided'}")
                break
        compare_hits(*(result.hits for result in results))
    compare_hits(*(run.finish().hits for run in runs))
    return difference


def _note_stop(rules: RuleSet, alert: Alert | None, stops: Stops) -> GuardResponse:
    """What a guard would do about an alert on a call. It also goes into ``stops``."""
    if not alert or moment_of(alert.event_type) != "call":
        return "none"
    response = response_to(rules, rules.rule(alert.rule_id), "call", [alert.agent_id])
    if response != "none" and stops.get(call := (alert.source, alert.text_path)) != "deny":
        stops[call] = response
    return response


def _alerting(scanner: Scanner) -> list[Rule]:
    stands = standings(scanner.rules)
    return [rule for rule in scanner.rules.rules if stands[rule.id].state == "active"]


def scanner_at(
    name: str, repository: Path, settings: Settings, reader: RecordReader, progress: Progress
) -> Scanner:
    """The scanner for a folder, a git URL, or else a ref of the repository's git history."""
    is_ref = not (is_git_url(name) or Path(name).is_dir())
    own = settings.model_copy(update={"rules": SecretStr(str(repository) if is_ref else name)})
    copy = _checkout(name, repository) if is_ref else None
    return build_scanner(own, progress, copy=copy, reader=reader)


def _checkout(name: str, repository: Path) -> Path:
    def ask(*question: str) -> str:
        answer = subprocess.run(
            ["git", "-C", str(repository), "rev-parse", *question], capture_output=True, text=True
        )
        if answer.returncode:
            raise AgentweirError(f"{name} is neither a folder nor a git ref of {repository}")
        return answer.stdout.strip()

    commit = ask("--verify", "--end-of-options", f"{name}^{{commit}}")
    folder, _ = sources.checkout(f"{Path(ask('--show-toplevel')).as_uri()}#{commit}")
    return folder / ask("--show-prefix")
