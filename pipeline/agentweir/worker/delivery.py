"""The order that makes the pipeline lose nothing: outputs first, the offset last."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from agentweir.alerts.model import Alert
from agentweir.detect.across_events.model import Fact
from agentweir.store.hits import Refusal
from agentweir.store.traffic import TrafficRow
from agentweir.worker.batch import Batch, DeadLetter, Offsets
from agentweir.worker.telemetry.metrics import Metrics


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivery:
    """Each step returns only once its work is acknowledged, and raises otherwise."""

    store_alerts: Callable[[Sequence[Alert]], Awaitable[Sequence[Refusal]]]
    send_facts: Callable[[Sequence[Fact]], Awaitable[None]]
    send_dead_letters: Callable[[Sequence[DeadLetter]], Awaitable[None]]
    store_traffic: Callable[[Sequence[TrafficRow]], Awaitable[None]]
    commit: Callable[[Offsets], Awaitable[None]]
    metrics: Metrics

    async def deliver(self, batch: Batch) -> None:
        """A failure at any point leaves the batch to be read again.

        Alerts go first because storing them twice is harmless. The other outputs would appear
        twice, so they are left out once a rebalance has made a second reading certain.
        """
        letters = batch.dead_letters
        if batch.hits:
            refusals = await self.store_alerts(batch.hits)
            self.metrics.refused_rows.inc(len(refusals))
            letters = letters + _letters_for(refusals, batch)
        # After the alerts, so that those which a correlation names can be found.
        if batch.facts and not batch.lease.is_over:
            await self.send_facts(batch.facts)
        if letters and not batch.lease.is_over:
            await self.send_dead_letters(letters)
            self.metrics.dead_letters.inc(len(letters))
        if not batch.lease.is_over:
            await self.store_traffic(batch.counts.rows())
        # A late commit could undo the progress of the partition's next owner.
        if not batch.lease.is_over:
            await self.commit(batch.offsets)
            self.metrics.latency.observe_since(batch.timestamps_ms)


def _letters_for(refusals: Sequence[Refusal], batch: Batch) -> list[DeadLetter]:
    reasons = {
        alert.source: f"the store refused its hit of {alert.rule_id}: {reason}"
        for alert, reason in refusals
    }
    return [DeadLetter(batch.records_with_hits[source], why) for source, why in reasons.items()]
