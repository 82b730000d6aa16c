"""Which incident an alert belongs to. The column ``hits.incident_id`` computes the same."""

from datetime import UTC
from hashlib import sha256

from agentweir.alerts.model import Alert

ID_LENGTH = 16
# The store moves a time into these years.
_FIRST_HOUR, _LAST_HOUR = "1900-01-01 00", "2262-01-01 00"


def incident_id(alert: Alert) -> str:
    """The id of the alert's incident. Stored verdicts depend on its bytes: never change them."""
    return sha256(_group(alert).encode()).hexdigest()[:ID_LENGTH]


def _group(alert: Alert) -> str:
    if alert.session_id:
        return f"session {alert.session_id}"
    if alert.trace_id:
        return f"trace {alert.trace_id}"
    hour = min(max(alert.timestamp.astimezone(UTC).isoformat(" ")[:13], _FIRST_HOUR), _LAST_HOUR)
    for kind, name in ("agent", alert.agent_id), ("server", alert.server), ("user", alert.user_id):
        if name:
            return f"{kind} {hour} {name}"
    return f"record {alert.record_digest}"
