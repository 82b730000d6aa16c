"""Groups a route's alerts into messages, and knows which offsets are safe to commit."""

from abc import ABC, abstractmethod
from collections import OrderedDict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from agentweir.alerts.model import Alert
from agentweir.notify.notification import AlertNotification, Notification, PartitionNumber, Unsent

MOST_READY = 500
MOST_GROUPS = 2_000
REMEMBERED_IDS = 50_000


class Outbox(ABC):
    """What a route has read and not yet sent. The consumer fills it, and the dispatcher sends."""

    def __init__(self) -> None:
        self.ready: deque[Notification] = deque()
        self.positions: dict[PartitionNumber, int] = {}
        """The next offset to read."""
        self.is_reading = False
        """False while another worker serves the route."""

    @property
    def room(self) -> int:
        """How many more alerts may be read."""
        return max(MOST_READY - len(self.ready), 0)

    @property
    def waiting(self) -> int:
        return sum(held.count for held in self._unsent())

    @property
    def next_period_end(self) -> float | None:
        """When ``end_periods`` next has a digest to make ready."""
        return None

    @abstractmethod
    def add(self, alert: Alert | None, partition: PartitionNumber, offset: int, now: float) -> None:
        """Takes the record at an offset. ``alert`` is None if this route has no use for it."""

    def end_periods(self, now: float) -> None:  # noqa: B027
        """Makes the digests ready whose time has come."""

    def settle(self, message: Notification) -> None:
        if message in self.ready:
            self.ready.remove(message)

    def committable(self) -> dict[PartitionNumber, int]:
        offsets = dict(self.positions)
        for held in self._unsent():
            for partition in held.first_offsets.keys() & offsets.keys():
                offsets[partition] = min(held.first_offsets[partition], offsets[partition])
        return offsets

    def clear(self) -> None:
        self.ready.clear()
        self.positions.clear()

    @abstractmethod
    def _unsent(self) -> Iterator[Unsent]: ...


@dataclass(slots=True)
class _DigestWindow:
    ends_at: float
    digest: AlertNotification | None = None


class RouteQueue(Outbox):
    """The outbox of a route by alert."""

    def __init__(self, route: str, group_seconds: float) -> None:
        super().__init__()
        self._route = route
        self._group_seconds = group_seconds
        # All periods are equally long, so the order of opening is the order of ending.
        self._periods: OrderedDict[tuple[str, str], _DigestWindow] = OrderedDict()
        self._seen: OrderedDict[str, None] = OrderedDict()

    @property
    def next_period_end(self) -> float | None:
        return next((period.ends_at for period in self._periods.values()), None)

    def add(self, alert: Alert | None, partition: PartitionNumber, offset: int, now: float) -> None:
        self.positions[partition] = offset + 1
        if alert is None or not self._is_new(alert.alert_id):
            return
        group = (alert.rule_id, alert.session_id)
        if period := self._periods.get(group):
            message = period.digest = period.digest or AlertNotification(
                route=self._route, alert=alert, is_digest=True
            )
        else:
            message = AlertNotification(route=self._route, alert=alert, is_digest=False)
            self.ready.append(message)
            self._open(group, now)
        message.add(alert.alert_id, partition, offset)

    def end_periods(self, now: float) -> None:
        while (ends_at := self.next_period_end) is not None and ends_at <= now:
            group, period = self._periods.popitem(last=False)
            if period.digest:
                self.ready.append(period.digest)
                self._open(group, now)

    def clear(self) -> None:
        super().clear()
        self._periods.clear()
        self._seen.clear()

    def _open(self, group: tuple[str, str], now: float) -> None:
        if self._group_seconds:
            self._periods[group] = _DigestWindow(now + self._group_seconds)
        if len(self._periods) > MOST_GROUPS:
            _, oldest = self._periods.popitem(last=False)
            if oldest.digest:
                self.ready.append(oldest.digest)

    def _is_new(self, alert_id: str) -> bool:
        if alert_id in self._seen:
            return False
        self._seen[alert_id] = None
        if len(self._seen) > REMEMBERED_IDS:
            self._seen.popitem(last=False)
        return True

    def _unsent(self) -> Iterator[Unsent]:
        yield from self.ready
        yield from (period.digest for period in self._periods.values() if period.digest)
