"""The page of one alert."""

from __future__ import annotations

import shlex

from agentweir.alerts.model import Alert
from agentweir.alerts.references import OPEN
from agentweir.console.exception import draft_exception
from agentweir.console.filters import PageError, UrlParameters, choice, required
from agentweir.console.names import named_mappings
from agentweir.console.rendering import FRAMEWORK_NAMES, render
from agentweir.store.alerts import STATUSES, AlertFilter, find_alert, in_event_order
from agentweir.store.connection import Connection
from agentweir.store.stored_rules import conditions_of


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows an alert's evidence, conditions and source, and an exception that would suppress it."""
    alert = _find(reader, query)
    conditions = [
        condition
        for condition in conditions_of(reader, alert.rule_id, alert.ruleset)
        if condition.name in alert.conditions
    ]
    steps = list(alert.related_alerts)
    resolve = shlex.join(["agentweir", "resolve", alert.alert_id])
    return render(
        "alert",
        query,
        alert=alert,
        conditions=conditions,
        mappings=named_mappings(reader, {name: getattr(alert, name) for name in FRAMEWORK_NAMES}),
        related=in_event_order(reader, AlertFilter(alert_ids=steps), len(steps)) if steps else [],
        exception=draft_exception(alert, conditions),
        resolve=resolve if OPEN in alert.evidence else "",
    )


def _find(reader: Connection, query: UrlParameters) -> Alert:
    wanted = required(query, "id")
    status = choice(query, "status", STATUSES)
    if alert := find_alert(reader, wanted, [status] if status else STATUSES):
        return alert
    raise PageError(f"No alert has the id {wanted}. It may have expired.", "No such alert", 404)
