"""The page of one alert."""

import shlex

from agentweir.alerts.model import Alert
from agentweir.alerts.references import OPEN
from agentweir.console.exception import draft_exceptions
from agentweir.console.filters import PageError, UrlParameters, choice, required
from agentweir.console.names import named_mappings
from agentweir.console.rendering import FRAMEWORK_NAMES, render
from agentweir.events.model import has_no_log
from agentweir.incidents.identity import incident_id
from agentweir.store.alerts import STATUSES, AlertFilter, find_alert, in_event_order
from agentweir.store.connection import Connection
from agentweir.store.stored_rules import find_rule


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows an alert's evidence, conditions and source, and exceptions that would suppress it."""
    alert = _find(reader, query)
    rule = find_rule(reader, alert.rule_id, alert.ruleset)
    conditions = [c for c in rule.rule_conditions if c.name in alert.conditions] if rule else []
    steps = list(alert.related_alerts)
    resolve = shlex.join(["agentweir", "resolve", alert.alert_id])
    return render(
        "alert",
        query,
        alert=alert,
        incident=incident_id(alert) if alert.status == "alert" else "",
        conditions=conditions,
        mappings=named_mappings(reader, {name: getattr(alert, name) for name in FRAMEWORK_NAMES}),
        related=in_event_order(reader, AlertFilter(alert_ids=steps), len(steps)) if steps else [],
        exceptions=None if alert.status == "undecided" else draft_exceptions(reader, alert, rule),
        resolve=resolve if OPEN in alert.evidence and not has_no_log(alert.source) else "",
    )


def _find(reader: Connection, query: UrlParameters) -> Alert:
    wanted = required(query, "id").strip().lower()
    status = choice(query, "status", STATUSES)
    if alert := find_alert(reader, wanted, [status] if status else STATUSES):
        return alert
    raise PageError(f"No alert has the id {wanted}. It may have expired.", "No such alert", 404)
