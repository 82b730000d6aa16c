"""Publishes alerts for gateways and notifications to act on."""

from __future__ import annotations

from collections.abc import Sequence

import orjson

from agentweir.alerts.model import Alert
from agentweir.alerts.ocsf import as_ocsf
from agentweir.kafka.clients import new_producer
from agentweir.kafka.publisher import KafkaMessage, send_all
from agentweir.settings import Settings

# aiokafka's default holds about ten alerts, and each batch waits for the one before.
_BATCH_BYTES = 256 << 10


class AlertTopic:
    def __init__(self, settings: Settings) -> None:
        self._topic = settings.alerts_topic
        self.is_on = self._topic != "off"
        self._encode = _as_ocsf_json if settings.alerts_format == "ocsf" else Alert.to_json
        self._producer = new_producer(settings, batch_bytes=_BATCH_BYTES)

    async def start(self) -> None:
        if self.is_on:
            await self._producer.start()

    async def stop(self) -> None:
        await self._producer.stop()

    async def publish(self, alerts: Sequence[Alert]) -> None:
        """Returns once the broker has acknowledged each."""
        messages = [KafkaMessage(self._encode(alert), alert.alert_id.encode()) for alert in alerts]
        await send_all(self._producer, self._topic, messages)


def _as_ocsf_json(alert: Alert) -> bytes:
    return orjson.dumps(as_ocsf(alert))
