"""One session's alerts, in the order of its events."""

from __future__ import annotations

from collections import defaultdict

from agentweir.console.alerts import LISTED
from agentweir.console.filters import PageError, UrlParameters, required
from agentweir.console.rendering import render
from agentweir.store import Store

_MOST = 500
# A correlation has the time of its last step, and follows it.
_TIMELINE = f"""
SELECT {LISTED} FROM alerts WHERE session_id = {{id:String}}
ORDER BY timestamp DESC, notEmpty(related_alerts) DESC, alert_id DESC LIMIT {_MOST + 1}
"""


def page(store: Store, query: UrlParameters) -> str:
    wanted = required(query, "id")
    found = store.query(_TIMELINE, {"id": wanted})
    if not found:
        raise PageError(f"The session {wanted} has no stored alert.", "No alerts here", 404)
    alerts = found[:_MOST][::-1]
    chains = defaultdict(list)
    for alert in alerts:
        for step in alert["related_alerts"]:
            chains[step].append(alert["alert_id"])
    return render(
        "session",
        query,
        alerts=alerts,
        is_cut=len(found) > _MOST,
        chains=chains,
        numbers={alert["alert_id"]: number for number, alert in enumerate(alerts, 1)},
    )
