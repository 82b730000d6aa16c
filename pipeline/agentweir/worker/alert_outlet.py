"""Where every hit of a worker goes: into the store, and then, if it is news, onto the topic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from agentweir.alerts.model import Alert
from agentweir.detect.across_events.engine import StateResult
from agentweir.store.hits import Refusal
from agentweir.worker.alert_topic import AlertTopic
from agentweir.worker.counts import TrafficCounts
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry.metrics import Metrics


@dataclass(frozen=True, slots=True)
class AlertOutlet:
    writer: StoreWriter
    topic: AlertTopic
    metrics: Metrics

    async def send(self, hits: Sequence[Alert]) -> list[Refusal]:
        """Returns the hits that the store refuses, which are not published."""
        new, refusals = await self.writer.add_alerts(hits)
        alerts = [hit for hit in hits if hit.status == "alert"]
        if alerts and self.topic.is_on:
            await self.topic.publish(
                alerts if new == len(hits) else await self.writer.originals(alerts)
            )
        return refusals

    async def send_findings(self, facts_topic: str, found: StateResult) -> None:
        """Of the rules that span events, whose hits belong to no batch."""
        if found.hits:
            self.metrics.refused_rows.inc(len(await self.send(found.hits)))
        if found.suppressed:
            counts = TrafficCounts()
            counts.add_suppressed(facts_topic, found.suppressed)
            await self.writer.add_traffic(counts.rows())
        self.metrics.tally.add_hits(found.hits, found.suppressed)
        for kind, count in found.losses.items():
            self.metrics.state_losses.labels(kind).inc(count)
