"""Holds a route's alerts by incident, until it is known whether they make a message."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass

from agentweir.alerts.model import Alert
from agentweir.incidents.identity import incident_id
from agentweir.incidents.model import Gravity, stage_of
from agentweir.notify.config import Route
from agentweir.notify.notification import (
    IncidentNotification,
    Notification,
    PartitionNumber,
    Unsent,
)
from agentweir.notify.queue import Outbox

MOST_PENDING = 2_000


@dataclass(slots=True, eq=False)
class PendingIncident(Unsent):
    """The alerts of one incident that have been read, and not yet been compared with the store."""

    due_at: float
    gravest: Alert | None = None
    """None if no alert is behind it, but a call's outcome."""
    is_wanted: bool = False
    """Whether one of them passes the route's filters."""
    missing_since: float | None = None
    """When the store was first found to lack them."""

    def add(self, alert: Alert, partition: PartitionNumber, offset: int) -> None:
        if self.gravest is None or gravity_of(alert).worse_than(gravity_of(self.gravest)):
            self.gravest = alert
        self.hold(partition, offset)


def gravity_of(alert: Alert) -> Gravity:
    return Gravity(alert.severity, stage_of(alert), "unknown")


class IncidentQueue(Outbox):
    """An alert's offset is held back while it is pending, taken, ready or delivered."""

    def __init__(self, route: Route) -> None:
        super().__init__()
        self.pending: dict[str, PendingIncident] = {}
        self.taken: dict[str, PendingIncident] = {}
        """Those that are being looked up. Alerts that come meanwhile are pending again."""
        self.delivered: list[IncidentNotification] = []
        """Done with, but not yet recorded in the store."""
        self.has_delivered = asyncio.Event()
        self._route = route

    @property
    def room(self) -> int:
        return max(min(super().room, MOST_PENDING - len(self.pending)), 0)

    def add(self, alert: Alert | None, partition: PartitionNumber, offset: int, now: float) -> None:
        self.positions[partition] = offset + 1
        if alert is not None:
            fresh = PendingIncident(now + self._route.wait_seconds)
            pending = self.pending.setdefault(incident_id(alert), fresh)
            pending.add(alert, partition, offset)
            pending.is_wanted |= self._route.wants(alert)

    def take_due(self, now: float) -> dict[str, PendingIncident]:
        """The incidents to look up. One that has a message on its way waits for that."""
        busy = self.taken.keys() | {
            message.incident.incident_id
            for message in (*self.ready, *self.delivered)
            if isinstance(message, IncidentNotification)
        }
        due = [key for key, one in self.pending.items() if one.due_at <= now and key not in busy]
        for key in due[: max(super().room - len(self.taken), 0)]:
            self.taken[key] = self.pending.pop(key)
        return {key: one for key, one in self.taken.items() if one.due_at <= now}

    def settle(self, message: Notification) -> None:
        super().settle(message)
        if isinstance(message, IncidentNotification):
            self.delivered.append(message)
            self.has_delivered.set()

    def clear(self) -> None:
        super().clear()
        self.pending.clear()
        self.taken.clear()

    def _unsent(self) -> Iterator[Unsent]:
        yield from (*self.ready, *self.delivered)
        yield from (*self.pending.values(), *self.taken.values())
