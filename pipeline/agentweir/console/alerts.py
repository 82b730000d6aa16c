"""The list of alerts, as a page or as CSV."""

from __future__ import annotations

import re
from dataclasses import fields
from datetime import UTC, datetime

from agentweir.alerts.model import Alert
from agentweir.base.csv_text import csv_lines
from agentweir.base.text import spelt_out
from agentweir.console.filters import PageError, UrlParameters, choice, selection
from agentweir.console.rendering import render
from agentweir.store import Store
from agentweir.store.connection import Row

PAGE_SIZE = 50
MOST_EXPORTED = 10_000
LISTED = (
    "alert_id, status, timestamp, detected_at, rule_id, title, severity, session_id, agent_id, "
    "tool_name, event_type, evidence, match_start, match_end, related_alerts"
)
_GROUPS = {"rule": "rule_id", "session": "session_id", "both": "rule_id, session_id"}


def page(store: Store, query: UrlParameters) -> str:
    group = choice(query, "group", _GROUPS)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", query.get("page", "1")):
        raise PageError("page must be a number from 1 to 999999")
    number = int(query.get("page", "1"))
    skipped = (number - 1) * PAGE_SIZE
    # Later pages end where this one does, so that new alerts do not shift them.
    pinned = {"until": datetime.now(UTC).isoformat(), **query}
    chosen, parameters = selection(pinned)
    if group:
        rows = store.query(_grouped(chosen, _GROUPS[group], skipped), parameters)
    else:
        rows = latest(store, pinned, PAGE_SIZE + 1, skipped)
    return render(
        "alerts",
        query,
        rows=rows[:PAGE_SIZE],
        has_more=len(rows) > PAGE_SIZE,
        total=store.query(f"SELECT count() AS total FROM {chosen}", parameters)[0]["total"],
        group=group,
        number=number,
        pinned=pinned,
        most_exported=MOST_EXPORTED,
    )


def export(store: Store, query: UrlParameters) -> str:
    names = [field.name for field in fields(Alert)]
    rows = latest(store, query, MOST_EXPORTED, columns=", ".join(names))
    return "".join(csv_lines([names, *([_cell(row[name]) for name in names] for row in rows)]))


def latest(
    store: Store, query: UrlParameters, limit: int, skipped: int = 0, columns: str = LISTED
) -> list[Row]:
    chosen, parameters = selection(query)
    # The oldest time is found first, so that whole rows are read only from then on.
    sql = f"""
    SELECT {columns} FROM {chosen} AND detected_at >= (
        SELECT min(detected_at) FROM (
            SELECT detected_at FROM {chosen} ORDER BY detected_at DESC LIMIT {skipped + limit:d}))
    ORDER BY detected_at DESC, timestamp DESC, alert_id LIMIT {limit:d} OFFSET {skipped:d}
    """
    return store.query(sql, parameters)


def _grouped(chosen: str, keys: str, skipped: int) -> str:
    return f"""
    SELECT {keys}, any(title) AS label, max(severity) AS worst, count() AS total,
        min(detected_at) AS earliest, max(detected_at) AS latest
    FROM {chosen} GROUP BY {keys} ORDER BY worst DESC, total DESC, {keys}
    LIMIT {PAGE_SIZE + 1:d} OFFSET {skipped:d}
    """


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=UTC).isoformat()
    if isinstance(value, list):
        value = " ".join(value)
    return spelt_out(value) if isinstance(value, str) else value
