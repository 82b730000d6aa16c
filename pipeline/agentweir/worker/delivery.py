"""The order that makes the pipeline lose nothing: every sink first, the offset last."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from agentweir.worker.batch import Batch, Offsets
from agentweir.worker.telemetry.latency import Latency


class Sink(ABC):
    """One output of a worker. It takes from each batch the part that it keeps."""

    is_idempotent: ClassVar[bool] = False
    """Whether writing the same batch twice does no harm."""

    async def start(self) -> None:  # noqa: B027
        """Opens its connections, before the first batch."""

    async def stop(self) -> None:  # noqa: B027
        """Closes its connections. It is called even if ``start`` was not."""

    @abstractmethod
    async def write(self, batch: Batch) -> None:
        """Returns only once the output is acknowledged, and raises otherwise."""


@dataclass(frozen=True, slots=True)
class Delivery:
    sinks: Sequence[Sink]
    commit: Callable[[Offsets], Awaitable[None]]
    latency: Latency

    async def deliver(self, batch: Batch) -> None:
        """Writes a batch to each sink in turn, and commits it. After a failure it is read again."""
        for sink in self.sinks:
            # A rebalance makes a second reading certain, and this output would then appear twice.
            if sink.is_idempotent or not batch.lease.is_over:
                await sink.write(batch)
        # A late commit could undo the progress of the partition's next owner.
        if not (batch.lease.is_over or batch.is_part):
            await self.commit(batch.offsets)
            self.latency.observe_since(batch.timestamps_ms)
