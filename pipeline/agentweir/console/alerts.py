"""The list of alerts, as a page or as CSV."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import fields
from datetime import UTC, datetime

from agentweir.alerts.model import Alert
from agentweir.base.csv_text import csv_lines
from agentweir.base.text import spelt_out
from agentweir.console.filters import PageError, UrlParameters, alert_filter, choice
from agentweir.console.rendering import render
from agentweir.store.alert_counts import AlertGroup, GroupKey, groups
from agentweir.store.alerts import AlertSummary, count_alerts, newest_first
from agentweir.store.connection import Connection

PAGE_SIZE = 50
MOST_EXPORTED = 10_000
_GROUPS: dict[str, list[GroupKey]] = {
    "rule": ["rule_id"],
    "session": ["session_id"],
    "both": ["rule_id", "session_id"],
}


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows one page of the alerts that match, singly or in groups."""
    group = choice(query, "group", _GROUPS)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", query.get("page", "1")):
        raise PageError("page must be a number from 1 to 999999")
    number = int(query.get("page", "1"))
    skip = (number - 1) * PAGE_SIZE
    # Later pages end where this one does, so that new alerts do not shift them.
    pinned = {"until": datetime.now(UTC).isoformat(), **query}
    wanted = alert_filter(pinned)
    rows: Sequence[AlertGroup | AlertSummary]
    if group:
        rows = groups(reader, wanted, _GROUPS[group], PAGE_SIZE + 1, skip)
    else:
        rows = newest_first(reader, AlertSummary, wanted, PAGE_SIZE + 1, skip)
    return render(
        "alerts",
        query,
        rows=rows[:PAGE_SIZE],
        has_more=len(rows) > PAGE_SIZE,
        total=count_alerts(reader, wanted),
        group=group,
        number=number,
        pinned=pinned,
        most_exported=MOST_EXPORTED,
    )


def export(reader: Connection, query: UrlParameters) -> str:
    """The latest alerts that match, with all their fields, as CSV."""
    names = [field.name for field in fields(Alert)]
    alerts = newest_first(reader, Alert, alert_filter(query), MOST_EXPORTED)
    rows = ([_cell(getattr(alert, name)) for name in names] for alert in alerts)
    return "".join(csv_lines([names, *rows]))


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=UTC).isoformat()
    if isinstance(value, tuple):
        value = " ".join(value)
    return spelt_out(value) if isinstance(value, str) else value
