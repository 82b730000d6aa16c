"""The Faust app: batches pass through a ``detect`` agent and then a ``deliver`` agent."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Self

import faust
from faust.types import AgentT, ChannelT, StreamT

from agentweir.base.errors import AgentweirError
from agentweir.detect.batches import SMALL_BATCH_BYTES, batches
from agentweir.detect.scanner import Scanner
from agentweir.detect.tally import Tally
from agentweir.worker.batch import Batch
from agentweir.worker.telemetry.fault_log import log_faults

log = logging.getLogger(__name__)

BATCHES_IN_FLIGHT = 4
"""Enough for matching to overlap the insert. It also bounds memory while the store is away."""

_TIME_SLICE_SECONDS = 0.005

BatchHandler = Callable[[Batch], Awaitable[object]]


class Pipeline:
    """Delivers batches in the order they were submitted, and none after one that failed.

    It needs no broker. Only the agents are started, never the app, so Faust opens no
    connection, web server or data folder.
    """

    def __init__(self, scanner: Scanner, deliver: BatchHandler, tally: Tally | None = None) -> None:
        self.tally = tally or Tally()
        self._scanner = scanner
        self._deliver_batch = deliver
        self._in_flight = 0
        self._is_closing = False
        self._error: Exception | None = None
        self._changed = asyncio.Condition()

        # The id would name Faust's own consumer group, which must differ from the workers'.
        self._app = faust.App("agentweir-faust", store="memory://", web_enabled=False)
        self._app.finalize()
        self._to_detect = self._app.channel()
        self._to_deliver = self._app.channel()
        self._agents = [
            self._agent("detect", self._to_detect, self._detect),
            self._agent("deliver", self._to_deliver, self._deliver),
        ]

    async def __aenter__(self) -> Self:
        self._app.flow_control.resume()
        for agent in self._agents:
            await agent.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._is_closing = True
        for agent in self._agents:
            await agent.stop()

    async def submit(self, batch: Batch) -> None:
        """Takes the batch at once, and returns when there is room for another."""
        self._in_flight += 1
        await self._to_detect.send(value=batch)
        await self._wait_for(lambda: self._in_flight < BATCHES_IN_FLIGHT)

    def swap(self, scanner: Scanner) -> None:
        """Uses another scanner from the next batch on. One in hand ends with the old rules."""
        self._scanner = scanner

    async def drain(self) -> None:
        """Returns when every submitted batch has been delivered."""
        await self._wait_for(lambda: self._in_flight == 0)

    async def watch(self) -> None:
        """Waits for ever, or raises the error that stopped an agent, as the other methods do."""
        await self._wait_for(lambda: False)

    def _agent(self, name: str, channel: ChannelT[Batch], step: BatchHandler) -> AgentT[Batch]:
        async def process(stream: StreamT[Batch]) -> None:
            async for batch in stream:
                if self._error:
                    continue
                # After an error or a cancellation, Faust would restart the agent on the next
                # batch, whose commit would pass over this one.
                try:
                    await step(batch)
                except asyncio.CancelledError:
                    self._error = AgentweirError(f"the {name} agent was cancelled in mid-batch")
                    if self._is_closing:  # Otherwise it leaked from a client's own task.
                        raise
                except Exception as error:
                    self._error = error
                finally:
                    async with self._changed:
                        self._changed.notify_all()

        return self._app.agent(channel, name=name)(process)

    async def _detect(self, batch: Batch) -> None:
        batch.counts.begin()
        slice_end = time.monotonic() + _TIME_SLICE_SECONDS
        scanner = self._scanner
        for records in batches(batch.records, SMALL_BATCH_BYTES):
            for record, result in zip(records, scanner.scan_batch(records), strict=True):
                batch.add_result(record, result)
                if result.faults:
                    log_faults(record.source, result.faults)
                    self.tally.faults.update(fault.stage for fault in result.faults)
            if time.monotonic() > slice_end:
                await asyncio.sleep(0)  # Heartbeats, commits and signals share this thread.
                slice_end = time.monotonic() + _TIME_SLICE_SECONDS
        batch.records = []
        batch.counts.add_to(self.tally)
        for hit in batch.hits:
            self.tally.hits[hit.status] += 1
            if hit.status == "undecided":
                fields = {"rule_id": hit.rule_id, "source": hit.source}
                log.warning("%s is undecided on %s", hit.rule_id, hit.source, extra=fields)
        await self._to_deliver.send(value=batch)

    async def _deliver(self, batch: Batch) -> None:
        await self._deliver_batch(batch)
        self._in_flight -= 1

    async def _wait_for(self, condition: Callable[[], bool]) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self._error or condition())
        if self._error:
            raise self._error
