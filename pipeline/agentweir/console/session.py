"""The page of one session."""

from collections import defaultdict

from agentweir.alerts.model import Alert
from agentweir.console.filters import PageError, UrlParameters, required
from agentweir.console.rendering import render
from agentweir.incidents.identity import incident_id
from agentweir.store.alerts import AlertFilter, in_event_order, newest_first
from agentweir.store.connection import Connection

_MOST_ALERTS = 500


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows a session's alerts in the order of its events, and links the steps of each chain."""
    wanted = required(query, "id")
    of_session = AlertFilter(session_id=wanted)
    found = in_event_order(reader, of_session, _MOST_ALERTS + 1)
    if not found:
        raise PageError(f"The session {wanted} has no stored alert.", "No alerts here", 404)
    alerts = found[-_MOST_ALERTS:]
    chains = defaultdict(list)
    for alert in alerts:
        for step in alert.related_alerts:
            chains[step].append(alert.alert_id)
    return render(
        "session",
        query,
        alerts=alerts,
        incident=incident_id(newest_first(reader, Alert, of_session, 1)[0]),
        is_cut=len(found) > _MOST_ALERTS,
        chains=chains,
        numbers={alert.alert_id: number for number, alert in enumerate(alerts, 1)},
    )
