"""Records which incidents each route has told of, and how grave they were then."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from agentweir.incidents.model import Gravity, Incident
from agentweir.store.connection import Connection

AWAITED_DAYS = 7
"""For how long after a message the outcome of a followed call is waited for."""


class NotifiedIncident(NamedTuple):
    gravity: Gravity
    last_detected_at: datetime
    """The time of the incident's latest alert, as it was then."""


def add_notified(connection: Connection, route: str, incidents: Sequence[Incident]) -> None:
    connection.insert(
        "notified_incidents",
        (
            {"route": route, "incident_id": one.incident_id, **one.gravity._asdict()}
            | {"last_detected_at": one.last_detected_at}
            for one in incidents
        ),
    )


def notified(
    connection: Connection, route: str, ids: Collection[str]
) -> dict[str, NotifiedIncident]:
    """Those of the incidents that the route has told of, by id."""
    sql = """
        SELECT incident_id, severity, stage, outcome, last_detected_at FROM notified_incidents FINAL
        WHERE route = {route:String} AND incident_id IN {ids:Array(String)}
        """
    return {
        row["incident_id"]: NotifiedIncident(
            Gravity(row["severity"], row["stage"], row["outcome"]), row["last_detected_at"]
        )
        for row in connection.select(sql, {"route": route, "ids": list(ids)})
    }


def succeeded_since_notified(connection: Connection, route: str, limit: int) -> list[str]:
    """The incidents in which a followed call has succeeded, of which the route has not told."""
    awaited = f"""
        SELECT incident_id FROM notified_incidents FINAL
        WHERE route = {{route:String}} AND stage = 'followed' AND outcome != 'succeeded'
            AND notified_at > now() - INTERVAL {AWAITED_DAYS} DAY
        """
    # Mostly there is none, and outcomes are costly to work out.
    if not connection.select(f"{awaited} LIMIT 1", {"route": route}):
        return []
    sql = f"""
        SELECT DISTINCT incident_id FROM call_outcomes
        WHERE outcome = 'succeeded' AND incident_id IN ({awaited}) LIMIT {limit:d}
        """
    return [row["incident_id"] for row in connection.select(sql, {"route": route})]
