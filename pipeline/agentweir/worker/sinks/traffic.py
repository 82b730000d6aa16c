"""Stores the counts of what each batch held."""

from __future__ import annotations

from agentweir.worker.batch import Batch
from agentweir.worker.delivery import Sink
from agentweir.worker.store_writer import StoreWriter


class TrafficSink(Sink):
    def __init__(self, writer: StoreWriter) -> None:
        self._writer = writer

    async def write(self, batch: Batch) -> None:
        await self._writer.add_traffic(batch.counts.rows())
