"""Bounds the bytes that all requests hold together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agentweir.intake.refusal import RefusedRequestError, RequestOutcome, oversized

ROOM_IN_FLIGHT = 4
"""In units of ``intake_max_bytes``."""

Hold = Callable[[int], None]
"""Sets how many bytes one request holds. Raises RefusedRequestError if there is no room."""


class ByteBudget:
    """Counts the bytes in flight. A request that finds no room is refused, and does not wait."""

    def __init__(self, limit: int) -> None:
        self.used = 0
        self._limit = limit

    @contextmanager
    def share(self) -> Iterator[Hold]:
        """One request's part of the budget, which is given back when the block ends."""
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            if size > self._limit:
                raise oversized(f"the request needs over {self._limit:,} bytes. Send less at once")
            if self.used - held + size > self._limit:
                raise RefusedRequestError(
                    RequestOutcome.BUSY, f"{self.used:,} bytes are in flight already. Try again"
                )
            self.used += size - held
            held = size

        try:
            yield hold
        finally:
            self.used -= held
