"""Holds the tapped messages until they are delivered, in bounded memory, and counts the rest."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from itertools import count

from agentweir.tap.records import (
    Loss,
    LossCause,
    RecordMaker,
    TapConnection,
    TappedLine,
    TapRecord,
)

CAPACITY_BYTES = 64 << 20
STALL_SECONDS = 10
"""A sink that has taken nothing for this long is no longer waited for."""
_COST_OF_A_MESSAGE = 200
_BATCH_BYTES = 1 << 20
# MCP clients follow SIGTERM with SIGKILL after two seconds.
_HURRIED_SECONDS = 1.5
_POLL_SECONDS = 0.05


class TapBuffer:
    def __init__(self, agent_id: str, max_bytes: int, server: str = "") -> None:
        self.lost: Counter[str] = Counter()
        """Messages that will never be delivered, by reason."""
        self.last_error = ""
        """Set by the sink when it fails, and cleared by its next delivery."""
        self.has_delivered = False
        self.max_bytes = max_bytes
        self.maker = RecordMaker(agent_id, server)
        self._waiting: deque[TappedLine | TapRecord] = deque()
        """Messages, and the finished records of losses."""
        self._unrecorded: Counter[Loss] = Counter()
        self._numbers = count(1)
        self._bytes = 0
        self._silent_since = 0.0
        self._changed = threading.Condition()

    def observer(self, connection: TapConnection, direction: str) -> Callable[[bytes], bytes]:
        """Cuts one direction's bytes into messages, which MCP over stdio ends with a line break."""
        partial = bytearray()

        def observe(chunk: bytes) -> bytes:
            *ends, rest = (chunk or b"\n").split(b"\n")
            for end in ends:
                self.put(connection, direction, bytes(partial) + end, time.time())
                partial.clear()
            if len(partial) <= self.max_bytes:
                partial.extend(rest)
            return chunk

        return observe

    def put(
        self,
        connection: TapConnection,
        direction: str,
        line: bytes,
        seen: float,
        decision: Mapping[str, object] = {},
    ) -> None:
        """Adds a message. If there is no room, it waits for a sink that works, or else drops it.

        Without the wait, a server could hide any message behind a burst of others.
        """
        with self._changed:
            if len(line) > self.max_bytes:
                self.lose_oversized(connection, direction)
            elif not line.strip():
                return
            elif self._wait_for_room():
                number, session_id = next(self._numbers), connection.session_id
                tapped = TappedLine(number, seen, session_id, connection, direction, line, decision)
                self._append(tapped)
            else:
                reason = f"more than {CAPACITY_BYTES >> 20} MB were waiting"
                self.lose(connection, direction, "buffer_full", reason)

    def lose(
        self, connection: TapConnection, direction: str, cause: LossCause, reason: str
    ) -> None:
        """Counts a message as lost. ``cause`` is for the log, and ``reason`` for the user."""
        loss = Loss(connection.session_id, connection.client_name, direction, cause)
        with self._changed:
            self.lost[reason] += 1
            self._unrecorded[loss] += 1

    def lose_oversized(self, connection: TapConnection, direction: str) -> None:
        self.lose(connection, direction, "too_large", f"larger than {self.max_bytes:,} bytes")

    def losses(self) -> Counter[str]:
        """A copy of ``lost``, which other threads change."""
        with self._changed:
            return self.lost.copy()

    def record_losses(self, earlier: Iterable[TapRecord] = ()) -> bool:
        """Queues a record of each loss since the last call, and says whether there was any."""
        with self._changed:
            records = [self.maker.of_loss(*counted) for counted in self._unrecorded.items()]
            self._unrecorded.clear()
            for record in (*earlier, *records):
                self._append(record)
            return bool(records)

    def silent_seconds(self) -> float:
        """For how long records have been waiting without the sink taking one."""
        with self._changed:
            return time.monotonic() - self._silent_since if self._waiting else 0

    def oldest(self, timeout: float | None = None) -> list[TapRecord]:
        """The next records to deliver. Each stays in the buffer until ``settle``."""
        batch, size = [], 0
        with self._changed:
            self._changed.wait_for(lambda: self._waiting, timeout)
            for item in self._waiting:
                batch.append(item)
                if (size := size + _weight(item)) >= _BATCH_BYTES:
                    break
        return [self.maker.of_message(it) if isinstance(it, TappedLine) else it for it in batch]

    def settle(self, refusal: str = "") -> None:
        """Removes the oldest record, which is delivered, or refused for the given reason."""
        with self._changed:
            item, was_full = self._waiting.popleft(), self._bytes > CAPACITY_BYTES
            self._bytes -= _weight(item)
            self._silent_since, self.last_error = time.monotonic(), ""
            if not refusal:
                self.has_delivered = True
            elif isinstance(item, TappedLine):
                self.lose(item.connection, item.direction, "refused", refusal)
            if was_full or not self._waiting:
                self._changed.notify_all()

    def close(self, is_hurried: Callable[[], bool]) -> list[TapRecord]:
        """Waits for as long as delivery makes progress, and counts what remains as lost.

        Returns the records of losses that were not delivered.
        """
        deadline = float("inf")
        with self._changed:
            while self.record_losses() or self._waiting:
                now = time.monotonic()
                if is_hurried() or self.last_error:
                    deadline = min(deadline, now + _HURRIED_SECONDS)
                if now > deadline or self.silent_seconds() > STALL_SECONDS:
                    break
                self._changed.wait(_POLL_SECONDS)
            reason = self.last_error or "no answer in time"
            for item in self._waiting:
                if isinstance(item, TappedLine):
                    self.lose(item.connection, item.direction, "undelivered", reason)
            self.record_losses()
            return [item for item in self._waiting if isinstance(item, TapRecord)]

    def _wait_for_room(self) -> bool:
        while self._bytes > CAPACITY_BYTES:
            if self.last_error or self.silent_seconds() > STALL_SECONDS:
                return False
            self._changed.wait(_POLL_SECONDS)
        return True

    def _append(self, item: TappedLine | TapRecord) -> None:
        if not self._waiting:
            self._silent_since = time.monotonic()
        self._waiting.append(item)
        self._bytes += _weight(item)
        self._changed.notify_all()


def _weight(item: TappedLine | TapRecord) -> int:
    return len(item.line if isinstance(item, TappedLine) else item.data) + _COST_OF_A_MESSAGE
