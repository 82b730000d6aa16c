"""Whether the worker is alive and whether it is ready, and if not, why."""

import asyncio
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import NamedTuple

from agentweir.worker.telemetry.endpoint import Response

PartitionKey = tuple[str, int]


class PartitionProgress(NamedTuple):
    offset: int
    """Everything before it is done."""
    lag: int


class Health:
    """Judges whether the worker is alive and ready.

    The event loop tells it what happens. The endpoint's threads only read.
    """

    def __init__(
        self,
        stall_seconds: float,
        store_problem: Callable[[], str],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.store_problem = store_problem
        self.state_idle_seconds: Callable[[], float] = lambda: 0
        self.overtime_seconds: Callable[[], float] = lambda: 0
        """Spent on slow records. That is no stall: after a restart they would be as slow."""
        self.has_rules = False
        self.is_stopping = False
        self.progress: Mapping[PartitionKey, PartitionProgress] = {}
        self._stall_seconds = stall_seconds
        self._clock = clock
        self._is_joined = False
        self._kafka_answers = True
        self._turned_at = self._outage_at = clock()
        self._joining_since: float | None = None
        self._waiting_since: dict[PartitionKey, float] = {}
        self._consumer_stall = ""

    async def watch_event_loop(self) -> None:
        while True:
            self._turned_at = self._clock()
            await asyncio.sleep(min(1, self._stall_seconds / 4))

    def note_joined(self, is_joined: bool) -> None:
        self._is_joined, self._joining_since = is_joined, None

    def note_kafka_is_away(self) -> None:
        self._kafka_answers = False
        self._forget_waits()

    def note_progress(self, progress: Mapping[PartitionKey, PartitionProgress]) -> None:
        now, before = self._waiting_clock(), self.progress
        self.progress, self._kafka_answers = progress, True
        if self.store_problem():
            self._forget_waits()
            return
        self._waiting_since = {
            partition: self._waiting_since.get(partition, now)
            if partition in before and before[partition].offset == offset
            else now
            for partition, (offset, lag) in progress.items()
            if lag
        }
        waits = {
            f"{topic}/{number} has lag and no progress": since
            for (topic, number), since in self._waiting_since.items()
        }
        if not self._is_joined:
            if self._joining_since is None:
                self._joining_since = now
            waits["the group cannot be joined"] = self._joining_since
        waits["the rules that span events make no progress"] = max(
            now - self.state_idle_seconds(), self._outage_at
        )
        overdue = [what for what, since in waits.items() if now - since >= self._stall_seconds]
        self._consumer_stall = ", ".join(overdue)

    @property
    def stall(self) -> str:
        """Why the worker is stalled, or nothing."""
        if self._clock() - self._turned_at >= self._stall_seconds:
            return "stalled: the event loop does not turn"
        return self._consumer_stall and f"stalled: {self._consumer_stall}"

    def liveness(self) -> Response:
        return _verdict(self.stall)

    def readiness(self) -> Response:
        return _verdict(
            self.stall,
            "" if self.has_rules else "the rules are not loaded",
            "" if self._is_joined else "the group is not joined",
            "" if self._kafka_answers else "Kafka is unreachable",
            # The cause is for the log: it can quote a row, and this page has no password.
            "the store is away or refuses writes" if self.store_problem() else "",
            "stopping" if self.is_stopping else "",
        )

    def _forget_waits(self) -> None:
        """Restarts the clocks. A server's outage is no stall, since a restart would not help."""
        self._waiting_since, self._joining_since, self._consumer_stall = {}, None, ""
        self._outage_at = self._waiting_clock()

    def _waiting_clock(self) -> float:
        return self._clock() - self.overtime_seconds()


def _verdict(*problems: str) -> Response:
    if text := "".join(f"{problem}\n" for problem in problems if problem):
        return Response(text.encode(), status=HTTPStatus.SERVICE_UNAVAILABLE)
    return Response(b"ok\n")
