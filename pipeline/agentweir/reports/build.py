"""Sets the store's evidence against each control of a framework."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache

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
from agentweir.reports.queries import Queries
from agentweir.reports.timeline import MINUTE, Period, gaps_between, periods_of
from agentweir.store import Store
from agentweir.store.connection import Row


def build_report(
    store: Store, framework: str, since: datetime, until: datetime | None = None
) -> ComplianceReport:
    now = datetime.now(UTC)
    since, until = _whole_minutes(since, min(until or now, now))
    queries = Queries(store, framework, since, until)
    changes, loaded = queries.changes(), queries.loaded()
    periods = periods_of(queries.scanned(), queries.rulesets_with_hits(), changes)

    # Most rules are in the same rule sets, so there are few distinct questions.
    @cache
    def activity_of(rulesets: frozenset[str]) -> Activity:
        shown = [period for period in periods if period.shows(rulesets)]
        return _activity(shown, [period for period in shown if period.scanned_by(rulesets)])

    rulesets = sorted(
        {name for period in periods for name in period.deployed | period.with_hits}
        | {name for name, time in loaded.items() if since <= time < until}
        | {change.running for change in changes if since <= change.time < until}
        | set([change.running for change in changes if change.time < since][-1:]),
        key=lambda name: (loaded.get(name, since), name),
    )
    names = queries.names()
    rules = _by_control(queries.mapped_rules(rulesets))
    alerts = _by_control(queries.hits_by_control("alerts"))
    undecided = _by_control(queries.hits_by_control("undecided"))
    blind_spots = queries.blind_spots()
    deployed = {change.running for change in changes}
    return ComplianceReport(
        framework=framework,
        since=since,
        until=until,
        generated_at=now.replace(microsecond=0),
        minutes=(until - since) // MINUTE,
        activity=_activity(periods, periods),
        alerts=queries.alert_count(),
        blind_spots={kind: blind_spots.get(kind, 0) for kind in BLIND_SPOTS},
        controls=[
            _control(key, names.get(key, ""), rules[key], alerts[key], undecided[key], activity_of)
            for key in sorted({*names, *rules, *alerts, *undecided}, key=_natural_order)
        ],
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


def _whole_minutes(since: datetime, until: datetime) -> tuple[datetime, datetime]:
    """Traffic is counted by the minute, and alerts must cover the same time."""
    if since >= until:
        raise AgentweirError("--since must be in the past, and before --until")
    end = until.replace(second=0, microsecond=0)
    return since.replace(second=0, microsecond=0), end if end == until else end + MINUTE


def _control(
    control_id: str,
    name: str,
    rules: Sequence[Row],
    alerts: Sequence[Row],
    undecided: Sequence[Row],
    activity_of: Callable[[frozenset[str]], Activity],
) -> Control:
    active_in: dict[str, set[str]] = defaultdict(set)
    for row in rules:
        if row["standing"] == "active":
            active_in[row["rule_id"]].add(row["ruleset"])
    by_rule: Counter[str] = Counter()
    by_severity: Counter[str] = Counter()
    for row in alerts:
        by_rule[row["rule_id"]] += row["total"]
        by_severity[row["severity"]] += row["total"]
    latest = {row["rule_id"]: row for row in rules}
    titles = {row["rule_id"]: row["name"] for row in alerts}
    titles |= {rule_id: row["title"] for rule_id, row in latest.items()}
    listed = active_in.keys() | by_rule.keys()
    activity = activity_of(frozenset().union(*active_in.values()))
    return Control(
        id=control_id,
        name=name,
        status="monitored" if activity.minutes else "no_evidence" if listed else "not_covered",
        activity=activity,
        alerts=by_rule.total(),
        severities=dict(by_severity),
        undecided=sum(row["total"] for row in undecided),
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
            InactiveRule(id=key, title=row["title"], state=row["standing"], reason=row["reason"])
            for key, row in sorted(latest.items())
            if key not in listed
        ],
    )


def _activity(shown: Sequence[Period], scanned: Sequence[Period]) -> Activity:
    return Activity(
        start=shown[0].start if shown else None,
        end=shown[-1].end if shown else None,
        minutes=sum(period.minutes for period in shown),
        records=sum(period.records for period in scanned),
        events=sum(period.events for period in scanned),
    )


def _by_control(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["control"]].append(row)
    return groups


def _natural_order(control_id: str) -> str:
    """Article 9 comes before article 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), control_id)
