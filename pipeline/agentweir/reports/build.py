"""Sets the store's evidence against each control of a framework."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import accumulate
from typing import TypeVar

from agentweir.base.errors import AgentweirError
from agentweir.reports.model import (
    BLIND_SPOTS,
    Activity,
    ComplianceReport,
    Control,
    Gap,
    InactiveRule,
    RuleEvidence,
    RuleSetEvidence,
)
from agentweir.reports.timeline import MINUTE, Period, file_scans, gaps_between, periods_of
from agentweir.rules.catalogue import current_id, moves
from agentweir.store import Store, alert_counts, deployments, frameworks, stored_rules, traffic
from agentweir.store.alert_counts import MappedCount
from agentweir.store.alerts import AlertFilter, count_alerts
from agentweir.store.connection import Connection
from agentweir.store.deployments import RunningRules
from agentweir.store.stored_rules import MappedRule
from agentweir.store.time_range import TimeRange

RowT = TypeVar("RowT")


def build_report(
    store: Store,
    framework: str,
    since: datetime,
    until: datetime | None = None,
    *,
    current_ids: bool = False,
) -> ComplianceReport:
    """Reads the store's evidence of monitoring from ``since`` to ``until``, or to now.

    Controls have the ids that rules and alerts cite, or with ``current_ids`` the latest edition's.
    """
    return next(build_reports(store.reader(), [framework], since, until, current_ids=current_ids))


def build_reports(
    reader: Connection,
    wanted: Sequence[str],
    since: datetime,
    until: datetime | None,
    *,
    current_ids: bool,
) -> Iterator[ComplianceReport]:
    """A report for each wanted framework. What they have in common is read once."""
    now = datetime.now(UTC)
    since, until = _whole_minutes(since, min(until or now, now))
    covered = TimeRange.without_end(since, until)
    changes, loaded = deployments.running_history(reader), stored_rules.load_times(reader)
    periods = periods_of(
        traffic.scanned_by_minute(reader, covered, from_files=False),
        alert_counts.rulesets_by_minute(reader, covered),
        changes,
        file_scans(traffic.scanned_by_minute(reader, covered, from_files=True), loaded),
    )

    # Most rules are in the same rule sets, so there are few distinct questions.
    @cache
    def activity_of(rulesets: frozenset[str]) -> Activity:
        shown = [period for period in periods if period.shows(rulesets)]
        return _activity(shown, [period for period in shown if period.scanned_by(rulesets)])

    rulesets = _rulesets(periods, changes, loaded, covered)
    known = frameworks.stored_entries(reader).values()
    deployed = {change.running for change in changes}
    blind_spots = _blind_spots(reader, covered)
    for framework in wanted:
        names = {entry.id: entry.name for entry in known if entry.framework == framework}
        mapped = stored_rules.mapped_rules(reader, framework, rulesets)
        raised, undecided = (
            alert_counts.by_mappings(reader, AlertFilter.during(covered, status), framework)
            for status in ("alert", "undecided")
        )
        yield ComplianceReport(
            framework=framework,
            since=since,
            until=until,
            generated_at=now.replace(microsecond=0),
            minutes=(until - since) // MINUTE,
            activity=_activity(periods, periods),
            alerts=sum(row.total for row in raised),
            blind_spots=blind_spots,
            controls=_controls(names, mapped, raised, undecided, activity_of, current_ids),
            rulesets=[
                RuleSetEvidence(
                    id=name,
                    loaded_at=loaded.get(name),
                    deployed=name in deployed,
                    activity=activity_of(frozenset({name})),
                )
                for name in rulesets
            ],
            periods=periods,
            gaps=[
                Gap(start, end, (end - start) // MINUTE)
                for start, end in gaps_between(periods, since, until)
            ],
        )


def _rulesets(
    periods: Sequence[Period],
    changes: Sequence[RunningRules],
    loaded: Mapping[str, datetime],
    covered: TimeRange,
) -> list[str]:
    """The rule sets of the period, in the order of their loading.

    If the store shows none, it is the one loaded nearest to the period: that nothing ran then does
    not mean that no rule covers a control.
    """
    since, until = covered
    found = (
        {name for period in periods for name in period.deployed | period.with_hits}
        | {name for name, time in loaded.items() if since <= time <= until}
        | {change.running for change in changes if since <= change.time <= until}
        | set([change.running for change in changes if change.time < since][-1:])
    )
    ordered = sorted(found or loaded, key=lambda name: (loaded.get(name, since), name))
    if found:
        return ordered
    return [name for name in ordered if loaded[name] < since][-1:] or ordered[:1]


def _controls(
    names: Mapping[str, str],
    mapped: Sequence[MappedRule],
    raised: Sequence[MappedCount],
    undecided: Sequence[MappedCount],
    activity_of: Callable[[frozenset[str]], Activity],
    current_ids: bool,
) -> list[Control]:
    cited = {row.control for row in mapped}.union(*(row.ids for row in (*raised, *undecided)))
    listed = _control_ids(names, set(map(current_id, cited)) if current_ids else cited, current_ids)
    rules = _by_entry(([row.control], row) for row in mapped)
    alerts, unfinished = (_by_entry((row.ids, row) for row in rows) for rows in (raised, undecided))
    controls = []
    for key in sorted(listed, key=_natural_order):
        now = current_id(key)
        name = names.get(key, "")
        controls.append(_control(key, name, rules[now], alerts[now], unfinished[now], activity_of))
    return controls


def _control_ids(named: Collection[str], cited: set[str], current_ids: bool) -> set[str]:
    """The cited ids, and the other named entries.

    An entry that has moved must not show as not covered under one id and monitored under the other.
    """
    covered = {current_id(key) for key in cited}
    superfluous = moves().keys() if current_ids else set(moves().values())
    return cited | {
        key for key in named if key not in superfluous and current_id(key) not in covered
    }


def _whole_minutes(since: datetime, until: datetime) -> tuple[datetime, datetime]:
    """Widens the period to whole minutes, since traffic is counted by the minute."""
    if since >= until:
        raise AgentweirError("--since must be in the past, and before --until")
    end = until.replace(second=0, microsecond=0)
    return since.replace(second=0, microsecond=0), end if end == until else end + MINUTE


def _blind_spots(reader: Connection, covered: TimeRange) -> dict[str, int]:
    counts = traffic.records_by_outcome(reader, covered) | {
        "undecided": count_alerts(reader, AlertFilter.during(covered, "undecided")),
        "suppressed": traffic.count_suppressed(reader, covered),
    }
    return {kind: counts.get(kind, 0) for kind in BLIND_SPOTS}


def _control(
    control_id: str,
    name: str,
    rules: Sequence[MappedRule],
    alerts: Sequence[MappedCount],
    undecided: Sequence[MappedCount],
    activity_of: Callable[[frozenset[str]], Activity],
) -> Control:
    active_in: dict[str, set[str]] = defaultdict(set)
    for row in rules:
        if row.standing == "active":
            active_in[row.rule_id].add(row.ruleset)
    by_rule: Counter[str] = Counter()
    by_severity: Counter[str] = Counter()
    for count in alerts:
        by_rule[count.rule_id] += count.total
        by_severity[count.severity] += count.total
    latest = {row.rule_id: row for row in rules}
    titles = {row.rule_id: row.title for row in alerts}
    titles |= {rule_id: row.title for rule_id, row in latest.items()}
    listed = active_in.keys() | by_rule.keys()
    activity = activity_of(frozenset().union(*active_in.values()))
    return Control(
        id=control_id,
        name=name,
        status="monitored" if activity.minutes else "no_evidence" if listed else "not_covered",
        activity=activity,
        alerts=by_rule.total(),
        severities=dict(by_severity),
        undecided=sum(row.total for row in undecided),
        rules=[
            RuleEvidence(
                id=rule_id,
                title=titles[rule_id],
                rulesets=sorted(active_in[rule_id]),
                activity=activity_of(frozenset(active_in[rule_id])),
                alerts=by_rule[rule_id],
            )
            for rule_id in sorted(listed, key=lambda rule_id: (-by_rule[rule_id], rule_id))
        ],
        inactive_rules=[
            InactiveRule(id=key, title=row.title, state=row.standing, reason=row.reason)
            for key, row in sorted(latest.items())
            if key not in listed
        ],
        new_id=moves().get(control_id, ""),
    )


def _activity(shown: Sequence[Period], scanned: Sequence[Period]) -> Activity:
    return Activity(
        start=shown[0].start if shown else None,
        end=shown[-1].end if shown else None,
        minutes=sum(period.minutes for period in shown),
        records=sum(period.records for period in scanned),
        events=sum(period.events for period in scanned),
    )


def _by_entry(rows: Iterable[tuple[Sequence[str], RowT]]) -> dict[str, list[RowT]]:
    """Files each row once under the current id of each entry that it cites, and of their parents.

    So AML.T0051 counts what maps to AML.T0051.001, as the console's list of its alerts does.
    """
    groups = defaultdict(list)
    for ids, row in rows:
        parts = (current_id(cited).split(".") for cited in ids)
        for entry in {entry for path in parts for entry in accumulate(path, "{}.{}".format)}:
            groups[entry].append(row)
    return groups


def _natural_order(control_id: str) -> str:
    """A sort key that puts article 9 before article 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), control_id)
