"""The metrics of the intake and the guard, and their log of refused requests."""

import logging
import time
from collections.abc import Collection

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest

from agentweir.intake.budget import ByteBudget
from agentweir.intake.refusal import RequestOutcome

log = logging.getLogger(__name__)

_REPEAT_SECONDS = 30


class RequestTelemetry:
    """Counts what became of requests. A route is one of those given, never a sender's own text."""

    def __init__(self, server: str, routes: Collection[str], budget: ByteBudget) -> None:
        self.server = server
        self.registry = registry = CollectorRegistry()
        self._quiet_until: dict[tuple[str, RequestOutcome], float] = {}
        self._requests = Counter(
            f"agentweir_{server}_requests", "Requests", ["route", "outcome"], registry=registry
        )
        Gauge(
            f"agentweir_{server}_bytes_in_flight", "Bytes that requests hold", registry=registry
        ).set_function(lambda: budget.used)
        ProcessCollector(registry=registry)
        # Prometheus sees no increase in a series that begins at one.
        for route in routes:
            for outcome in RequestOutcome:
                self._requests.labels(route, outcome)

    def count_request(self, route: str, outcome: RequestOutcome, problem: str = "") -> None:
        """Counts a request, and logs its problem unless the like was logged a moment ago."""
        self._requests.labels(route, outcome).inc()
        now = time.monotonic()
        if problem and now >= self._quiet_until.get((route, outcome), now):
            self._quiet_until[route, outcome] = now + _REPEAT_SECONDS
            log.warning("%s: %s", route, problem, extra={"route": route, "outcome": outcome})

    def exposition(self) -> bytes:
        return generate_latest(self.registry)


class IntakeTelemetry(RequestTelemetry):
    def __init__(self, routes: Collection[str], budget: ByteBudget) -> None:
        super().__init__("intake", routes, budget)
        self._accepted = Counter(
            "agentweir_intake_accepted",
            "Spans and records that Kafka has acknowledged",
            ["route"],
            registry=self.registry,
        )
        self._rejected = Counter(
            "agentweir_intake_rejected",
            "Spans and records that were too large to deliver",
            ["route"],
            registry=self.registry,
        )
        for route in routes:
            self.count_items(route, 0, 0)

    def count_items(self, route: str, accepted: int, rejected: int) -> None:
        self._accepted.labels(route).inc(accepted)
        self._rejected.labels(route).inc(rejected)
