"""Keeps a producer's requests within the size that a broker takes.

aiokafka checks only single messages, and joins the batches of all partitions in one request.
Event Hubs closes the connection on a large one, and the same request would be sent for ever.
"""

import asyncio
from collections.abc import Awaitable, Callable

from aiokafka import errors

from agentweir.kafka.clients import is_outage

Receipt = asyncio.Future[object]
"""Ends with the acknowledgement, or with the client's or the broker's error."""

# A request's header, with the client's id and the longest name of a topic.
_REQUEST_BYTES = 512


class RequestLimit:
    """Bounds the bytes that are not acknowledged yet, since no request can hold more than those."""

    def __init__(self, max_bytes: int) -> None:
        self._room = max_bytes - _REQUEST_BYTES
        self._sizes: dict[Receipt, int] = {}
        self._held = 0
        self._turn = asyncio.Lock()

    async def admit(self, size: int, send: Callable[[], Awaitable[Receipt]]) -> Receipt:
        """Calls ``send`` once there is room, in the order of arrival. Raises KafkaError."""
        if size > self._room:
            raise errors.MessageSizeTooLargeError(f"{size:,} bytes exceed kafka_max_request_bytes")
        async with self._turn:
            while self._held + size > self._room:
                await self._wait_for_oldest()
            receipt = await send()
            self._sizes[receipt] = size
            self._held += size
            receipt.add_done_callback(self._release)
        # A caller that gives up does not take the message back, so its room must stay taken.
        return asyncio.shield(receipt)

    async def _wait_for_oldest(self) -> None:
        """Raises the outage that it meets, so that no later message overtakes that one."""
        oldest = next(iter(self._sizes))
        await asyncio.wait([oldest])
        error = None if oldest.cancelled() else oldest.exception()
        if isinstance(error, errors.KafkaError) and is_outage(error):
            raise error

    def _release(self, receipt: Receipt) -> None:
        self._held -= self._sizes.pop(receipt)
