"""Records which incidents each route has told of, and how grave they were then."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from agentweir.incidents.model import NEW_EVIDENCE, Gravity, Incident
from agentweir.store.connection import Connection
from agentweir.store.incidents import incidents_with_ids

AWAITED_DAYS = 7
"""For how long after its alert the success of a followed call is still news."""
_MOST_AT_ONCE = 2_000

# A success is news if it is the first, or if it came after a change of status that did not see it.
_WITH_UNTOLD_SUCCESS = f"""
SELECT incident_id FROM (
    SELECT * FROM (
        SELECT incident_id, stage, outcome, reopened_revision FROM notified_incidents FINAL
        WHERE route = {{route:String}}
    ) AS told
    INNER JOIN (
        SELECT
            incident_id, groupArray(bitNot(id_hash)) AS hashes,
            max(NOT is_followed_call) AS ran_though_denied
        FROM incident_alerts
        WHERE has_succeeded AND detected_at > now() - INTERVAL {AWAITED_DAYS} DAY
        GROUP BY incident_id
    ) AS successes USING (incident_id)
    WHERE stage = 'followed' OR ran_though_denied
) AS succeeded
LEFT JOIN (
    SELECT incident_id, revision, seen_hashes FROM latest_status_changes
) AS latest USING (incident_id)
WHERE outcome != 'succeeded' OR revision > reopened_revision
    AND arrayUniq(arrayConcat(seen_hashes, hashes)) > length(seen_hashes)
"""


class NotifiedIncident(NamedTuple):
    gravity: Gravity
    last_detected_at: datetime
    """The time of the incident's latest alert, as it was then."""
    reopened_revision: int
    """The revision whose reopening the route has told of, or 0."""

    def news_of(self, incident: Incident) -> list[str]:
        """What the route has yet to tell of the incident, in words."""
        is_reopened_since = incident.reopened and incident.revision > self.reopened_revision
        return incident.gravity.worse_than(self.gravity) or [NEW_EVIDENCE] * is_reopened_since


def add_notified(connection: Connection, route: str, incidents: Sequence[Incident]) -> None:
    connection.insert(
        "notified_incidents",
        (
            {"route": route, "incident_id": one.incident_id, **one.gravity._asdict()}
            | {"last_detected_at": one.last_detected_at}
            | {"reopened_revision": one.revision if one.reopened else 0}
            for one in incidents
        ),
    )


def notified(
    connection: Connection, route: str, ids: Collection[str]
) -> dict[str, NotifiedIncident]:
    """Those of the incidents that the route has told of, by id."""
    sql = """
        SELECT incident_id, severity, stage, outcome, last_detected_at, reopened_revision
        FROM notified_incidents FINAL
        WHERE route = {route:String} AND incident_id IN {ids:Array(String)}
        """
    return {
        row["incident_id"]: NotifiedIncident(
            Gravity(row["severity"], row["stage"], row["outcome"]),
            row["last_detected_at"],
            row["reopened_revision"],
        )
        for row in connection.select(sql, {"route": route, "ids": list(ids)})
    }


def succeeded_since_notified(connection: Connection, route: str) -> list[Incident]:
    """The incidents in which a followed or denied call has succeeded, unknown to the route."""
    rows = connection.select(f"{_WITH_UNTOLD_SUCCESS} LIMIT {_MOST_AT_ONCE}", {"route": route})
    return incidents_with_ids(connection, [row["incident_id"] for row in rows])
