"""Sends facts to the rules that span events, and delivers what those rules find."""

from msgspec.structs import replace

from agentweir.detect.across_events.engine import StateEngine
from agentweir.detect.across_events.model import Fact
from agentweir.detect.result import StateResult
from agentweir.settings import Settings
from agentweir.store.hits import stored_times
from agentweir.store.traffic import add_traffic
from agentweir.store.traffic_counts import TrafficCounts
from agentweir.worker.batch import Batch
from agentweir.worker.delivery import Sink
from agentweir.worker.sinks.alerts import AlertSink
from agentweir.worker.state.encryption import Cipher
from agentweir.worker.state.service import StateTables
from agentweir.worker.state.topics import internal_name
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry.fault_log import log_faults
from agentweir.worker.telemetry.metrics import Metrics


class FactSink(Sink):
    def __init__(
        self,
        settings: Settings,
        cipher: Cipher,
        engine: StateEngine,
        alerts: AlertSink,
        writer: StoreWriter,
        metrics: Metrics,
    ) -> None:
        self.tables = StateTables(settings, cipher, engine, self._deliver_result)
        self._topic = internal_name(settings, "facts")
        self._alerts = alerts
        self._writer = writer
        self._metrics = metrics

    async def stop(self) -> None:
        await self.tables.stop()

    async def write(self, batch: Batch) -> None:
        if batch.facts:
            await self.tables.send(await self._as_first_seen(batch))

    async def _as_first_seen(self, batch: Batch) -> list[Fact]:
        """The facts, each of a resent event with the time at which the event first alerted.

        The state knows a resent event only until it expires, and the store knows it for longer.
        """
        alerts = batch.alert_of_fact
        if not (batch.has_repeats and alerts):
            return batch.facts
        stored = await self._writer.run(lambda store: stored_times(store, set(alerts.values())))
        times = {fact_id: stored[alert] for fact_id, alert in alerts.items() if alert in stored}
        return [replace(f, time=times[f.id]) if f.id in times else f for f in batch.facts]

    async def _deliver_result(self, found: StateResult) -> None:
        """Stores and counts what the state found, which belongs to no batch."""
        await self._alerts.write_hits(found.hits)
        if found.suppressed:
            counts = TrafficCounts()
            counts.add_suppressed(self._topic, found.suppressed)
            rows = counts.rows()
            await self._writer.run(lambda store: add_traffic(store, rows))
        log_faults(self._topic, found.faults)
        self._metrics.tally.add_state_result(found)
