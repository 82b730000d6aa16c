"""The list of alerts, as a page or as CSV."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import partial

from agentweir.alerts.model import Alert
from agentweir.base.csv_text import csv_lines, offset_in_cell
from agentweir.console.filters import (
    FormError,
    PageError,
    UrlParameters,
    alert_filter,
    choice,
    page_number,
)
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
    # Later pages end where this one does, so that new alerts do not shift them. It is not
    # `until`, which the links to other pages would carry on.
    pinned = {"as_of": datetime.now(UTC).isoformat(), **query}
    try:
        group, number = choice(query, "group", _GROUPS), page_number(query)
        wanted = alert_filter(pinned)
    except PageError as error:
        raise FormError(render("alerts", query, mistake=str(error))) from None
    skip = (number - 1) * PAGE_SIZE
    rows: Sequence[AlertGroup | AlertSummary]
    if group:
        rows = groups(reader, wanted, _GROUPS[group], PAGE_SIZE + 1, skip)
    else:
        rows = newest_first(reader, AlertSummary, wanted, PAGE_SIZE + 1, skip)
    return render(
        "alerts",
        query,
        mistake="",
        rows=rows[:PAGE_SIZE],
        has_more=len(rows) > PAGE_SIZE,
        total=count_alerts(reader, wanted),
        group=group,
        number=number,
        pinned=pinned,
        members=partial(_members, query),
        most_exported=MOST_EXPORTED,
    )


def _members(query: UrlParameters, group: AlertGroup) -> UrlParameters:
    """The parameters of the list of a group's alerts. Its keys are exact, whatever was typed."""
    members = {**query, "group": "", "page": ""}
    given = {"rule": group.rule_id, "session": group.session_id}
    keys = {name: key for name, key in given.items() if key is not None}
    if group.session_id == "":
        members["without"] = "session"
    exact = ",".join(filter(None, [query.get("exact"), *keys]))
    return members | keys | {"exact": exact}


def export(reader: Connection, query: UrlParameters) -> str:
    """The latest alerts that match, with all their fields, as CSV."""
    names = [field.name for field in fields(Alert)]
    alerts = newest_first(reader, Alert, alert_filter(query), MOST_EXPORTED)
    rows = ([_cell(getattr(alert, name)) for name in names] for alert in map(_as_exported, alerts))
    return "".join(csv_lines([names, *rows]))


def _as_exported(alert: Alert) -> Alert:
    """Moves the match's offsets past the escapes and apostrophes that its cell gains."""
    start, end = (offset_in_cell(alert.evidence, at) for at in (alert.match_start, alert.match_end))
    return replace(alert, match_start=start, match_end=end)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=UTC).isoformat()
    return " ".join(value) if isinstance(value, tuple) else value
