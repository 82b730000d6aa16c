"""A report as CSV or JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime

from agentweir.base.csv_text import csv_lines
from agentweir.reports.model import BLIND_SPOTS, ComplianceReport

_COLUMNS = (
    *("kind", "framework", "control", "id", "name", "status", "start", "end", "minutes"),
    *("records", "events", "alerts", "count", "rulesets", "note"),
)


def as_json(report: ComplianceReport) -> str:
    # ASCII only, so that no control character reaches a terminal.
    return json.dumps(asdict(report), default=_plain, indent=2) + "\n"


def as_csv(report: ComplianceReport) -> str:
    """The report as one table, whose column ``kind`` says what each row is."""
    rows = ({"framework": report.framework} | row for row in _rows(report))
    cells = ([_plain(row.get(column)) for column in _COLUMNS] for row in rows)
    return "".join(csv_lines([_COLUMNS, *cells]))


def _rows(report: ComplianceReport) -> Iterator[dict[str, object]]:
    whole = {"start": report.since, "end": report.until, "minutes": report.minutes}
    yield {"kind": "report", **whole, "note": report.notice}
    yield {"kind": "total", **asdict(report.activity), "alerts": report.alerts}
    for control in report.controls:
        yield asdict(control.activity) | {
            "kind": "control",
            "control": control.id,
            "name": control.name,
            "status": control.status,
            "alerts": control.alerts,
            "note": f"now {control.new_id}" if control.new_id else None,
        }
        for rule in control.rules:
            yield asdict(rule.activity) | {
                "kind": "rule",
                "control": control.id,
                "id": rule.id,
                "name": rule.title,
                "status": "active" if rule.activity.minutes else "no_evidence",
                "alerts": rule.alerts,
                "rulesets": rule.rulesets,
            }
        for inactive in control.inactive_rules:
            yield {
                "kind": "inactive_rule",
                "control": control.id,
                "id": inactive.id,
                "name": inactive.title,
                "status": inactive.state,
                "note": inactive.reason,
            }
    for kind, total in report.blind_spots.items():
        yield {"kind": "blind_spot", "id": kind, "name": BLIND_SPOTS[kind], "count": total}
    for period in report.periods:
        rulesets = period.deployed | period.with_hits
        yield {"kind": "period", **asdict(period), "minutes": period.minutes, "rulesets": rulesets}
    for gap in report.gaps:
        yield {"kind": "gap", **asdict(gap)}
    for limit in report.limits:
        yield {"kind": "limit", "note": limit}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    return sorted(value) if isinstance(value, frozenset) else value
