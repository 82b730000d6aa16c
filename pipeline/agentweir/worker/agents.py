"""The Faust app: batches pass through a ``detect`` agent and then a ``deliver`` agent."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

import faust
from faust.types import AgentT, ChannelT, StreamT

from agentweir.base.errors import AgentweirError
from agentweir.counts.tally import Tally
from agentweir.detect.scanner import Scanner
from agentweir.kafka.records import FULL_BATCH_BYTES
from agentweir.worker.batch import Batch
from agentweir.worker.detection import Detection

BATCHES_IN_FLIGHT = 4
"""Enough for matching to overlap the insert. It also bounds memory while the store is away."""

_BYTES_IN_FLIGHT = BATCHES_IN_FLIGHT * FULL_BATCH_BYTES
_FULL_BATCHES_UNDELIVERED = 2

BatchHandler = Callable[[Batch], Awaitable[object]]


class Pipeline:
    """Delivers batches in the order they were submitted, and none after one that failed.

    It needs no broker. Only the agents are started, never the app, so Faust opens no
    connection, web server or data folder.
    """

    def __init__(self, scanner: Scanner, deliver: BatchHandler, tally: Tally | None = None) -> None:
        self.tally = tally or Tally()
        self.detection = Detection(scanner, self.tally)
        self._deliver_batch = deliver
        self._in_flight: deque[int] = deque()
        """The bytes of each batch that is submitted and not yet delivered."""
        self._undelivered: deque[float] = deque()
        """The fullness of each batch or part that is scanned and not yet delivered."""
        self._last_waiting: Batch | None = None
        """The latest batch to be scanned, until its delivery begins."""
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
        self._in_flight.append(sum([len(record.data) for record in batch.records]))
        await self._to_detect.send(value=batch)
        await self._wait_for(
            lambda: (
                len(self._in_flight) < BATCHES_IN_FLIGHT
                and sum(self._in_flight) <= _BYTES_IN_FLIGHT
            )
        )

    async def drain(self) -> None:
        """Returns when every submitted batch has been delivered."""
        await self._wait_for(lambda: not self._in_flight)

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
        async for found in self.detection.scan(batch):
            # Much of a delivery's time is the same for any size, so one that is behind catches up.
            if self._last_waiting and self._last_waiting.can_absorb(found):
                self._last_waiting.absorb(found)
                self._undelivered[-1] = self._last_waiting.fullness
            else:
                self._last_waiting = found
                self._undelivered.append(found.fullness)
                await self._to_deliver.send(value=found)
            await self._wait_for(lambda: sum(self._undelivered) < _FULL_BATCHES_UNDELIVERED)

    async def _deliver(self, batch: Batch) -> None:
        if batch is self._last_waiting:
            self._last_waiting = None
        await self._deliver_batch(batch)
        self._undelivered.popleft()
        for _ in range(0 if batch.is_part else 1 + batch.absorbed):
            self._in_flight.popleft()

    async def _wait_for(self, condition: Callable[[], bool]) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self._error or condition())
        if self._error:
            raise self._error
