"""Holds the tapped messages until they are delivered, in bounded memory, and counts the rest."""

from __future__ import annotations

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import orjson

from agentweir.events.json_values import as_object, first_text

CAPACITY_BYTES = 64 << 20
_COST_OF_A_MESSAGE = 200
_BATCH_BYTES = 1 << 20
_STALL_SECONDS = 10
# MCP clients follow SIGTERM with SIGKILL after two seconds.
_HURRIED_SECONDS = 1.5


class _TappedLine(NamedTuple):
    number: int
    time: float
    direction: str
    line: bytes


class TapBuffer:
    def __init__(self, agent_id: str, max_bytes: int) -> None:
        self.connection = uuid.uuid4().hex
        self.lost: Counter[str] = Counter()
        """Messages that will never be delivered, by reason."""
        self.last_error = ""
        self._agent_id = agent_id
        self._max_bytes = max_bytes
        self._messages: deque[_TappedLine] = deque()
        self._numbers = count(1)
        self._bytes = 0
        self._settled_at = 0.0
        self._changed = threading.Condition()

    def observer(self, direction: str) -> Callable[[bytes], None]:
        """Cuts one direction's bytes into messages, which MCP ends with a line break."""
        partial = bytearray()

        def observe(chunk: bytes) -> None:
            *ends, rest = (chunk or b"\n").split(b"\n")
            for end in ends:
                self._put(direction, bytes(partial) + end)
                partial.clear()
            if len(partial) <= self._max_bytes:
                partial.extend(rest)

        return observe

    def _put(self, direction: str, line: bytes) -> None:
        with self._changed:
            if len(line) > self._max_bytes:
                self.lost[f"larger than {self._max_bytes:,} bytes"] += 1
            elif self._bytes > CAPACITY_BYTES:
                self.lost[f"more than {CAPACITY_BYTES >> 20} MB were waiting"] += 1
            elif line.strip():
                self._messages.append(
                    _TappedLine(next(self._numbers), time.time(), direction, line)
                )
                self._bytes += len(line) + _COST_OF_A_MESSAGE
                self._changed.notify_all()

    def oldest(self, timeout: float | None = None) -> list[bytes]:
        """The next records to deliver. Each stays in the buffer until ``settle``."""
        batch, size = [], 0
        with self._changed:
            self._changed.wait_for(lambda: self._messages, timeout)
            for message in self._messages:
                batch.append(message)
                size += len(message.line) + _COST_OF_A_MESSAGE
                if size >= _BATCH_BYTES:
                    break
        return [self._record(message) for message in batch]

    def settle(self, refusal: str = "") -> None:
        """Removes the oldest record, which is delivered, or refused for the given reason."""
        with self._changed:
            self._bytes -= len(self._messages.popleft().line) + _COST_OF_A_MESSAGE
            self._settled_at, self.last_error = time.monotonic(), ""
            if refusal:
                self.lost[refusal] += 1
            if not self._messages:
                self._changed.notify_all()

    def close(self, is_hurried: Callable[[], bool]) -> Counter[str]:
        """Waits for as long as delivery makes progress, and returns all that was not delivered."""
        began, deadline = time.monotonic(), float("inf")
        with self._changed:
            while not self._changed.wait_for(lambda: not self._messages, 0.05):
                now = time.monotonic()
                if is_hurried() or self.last_error:
                    deadline = min(deadline, now + _HURRIED_SECONDS)
                if now > min(deadline, max(began, self._settled_at) + _STALL_SECONDS):
                    break
            reason = self.last_error or "no answer in time"
            return self.lost + Counter({reason: len(self._messages)})

    def _record(self, message: _TappedLine) -> bytes:
        try:
            params = as_object(as_object(orjson.loads(message.line)).get("params"))
        except orjson.JSONDecodeError:
            # As a string, so that a line cannot break out of the envelope.
            body: object = message.line.decode(errors="replace")
        else:
            body = orjson.Fragment(message.line.strip())
            if message.direction == "to_server" and not self._agent_id:
                meta = as_object(params.get("_meta"))
                client = params.get("clientInfo") or meta.get("io.modelcontextprotocol/clientInfo")
                self._agent_id = first_text(as_object(client), "name")
        return orjson.dumps(
            {
                "session_id": self.connection,
                "record_id": message.number,
                "agent_id": self._agent_id,
                "timestamp": message.time,
                "direction": message.direction,
                "message": body,
            }
        )
