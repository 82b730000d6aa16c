"""Stores hits, and then publishes the alerts that are news for gateways and notifications."""

import logging
from collections.abc import Sequence

from agentweir.alerts.model import Alert
from agentweir.alerts.ocsf import as_ocsf
from agentweir.base.json_bytes import json_bytes
from agentweir.kafka.publisher import KafkaMessage, Publisher
from agentweir.settings import Settings
from agentweir.store.hits import Refusal, add_acceptable, originals
from agentweir.worker.batch import Batch, DeadLetter
from agentweir.worker.delivery import Sink
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)

# aiokafka's default holds about ten alerts, and each batch waits for the one before.
_BATCH_BYTES = 256 << 10


class AlertSink(Sink):
    is_idempotent = True

    def __init__(self, settings: Settings, writer: StoreWriter, metrics: Metrics) -> None:
        self._writer = writer
        self._metrics = metrics
        self._publishes = settings.alerts_topic != "off"
        self._encode = _as_ocsf_json if settings.alerts_format == "ocsf" else Alert.to_json
        self._publisher = Publisher(settings, settings.alerts_topic, batch_bytes=_BATCH_BYTES)

    async def start(self) -> None:
        if self._publishes:
            await self._publisher.start()

    async def stop(self) -> None:
        await self._publisher.stop()

    async def write(self, batch: Batch) -> None:
        """Writes the batch's hits, and adds a dead letter for each record whose hit is refused."""
        new, refusals = await self.write_hits(batch.hits)
        batch.has_repeats = new < len(batch.hits)
        reasons = {
            alert.source: f"the store refused its hit of {alert.rule_id}: {reason}"
            for alert, reason in refusals
        }
        batch.dead_letters += [
            DeadLetter(batch.records_with_hits[source], why) for source, why in reasons.items()
        ]

    async def write_hits(self, hits: Sequence[Alert]) -> tuple[int, list[Refusal]]:
        """Stores and publishes hits. Returns how many were new, and those that were refused."""
        if not hits:
            return 0, []
        new, refusals = await self._writer.run(lambda store: add_acceptable(store, hits))
        for alert, reason in refusals:
            fields = {"rule_id": alert.rule_id, "source": alert.source}
            message = "the store refuses the hit of %s on %s: %s"
            log.error(message, alert.rule_id, alert.source, reason, extra=fields)
        alerts = [hit for hit in hits if hit.status == "alert"]
        if alerts and self._publishes:
            news = alerts
            if new < len(hits):
                news = await self._writer.run(lambda store: originals(store, alerts))
            await self._publisher.publish(
                [KafkaMessage(self._encode(alert), alert.alert_id.encode()) for alert in news]
            )
        self._metrics.refused_rows.inc(len(refusals))
        return new, refusals


def _as_ocsf_json(alert: Alert) -> bytes:
    return json_bytes(as_ocsf(alert))
