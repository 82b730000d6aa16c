"""Holds the tapped messages until they are delivered, in bounded memory, and counts the rest."""

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import orjson

from agentweir.base.json_bytes import json_bytes
from agentweir.events.json_values import as_object, first_text
from agentweir.events.model import LONGEST_ID

CAPACITY_BYTES = 64 << 20
_COST_OF_A_MESSAGE = 200
_BATCH_BYTES = 1 << 20
_STALL_SECONDS = 10
# MCP clients follow SIGTERM with SIGKILL after two seconds.
_HURRIED_SECONDS = 1.5


@dataclass(slots=True)
class TapConnection:
    """One client's connection to the server, within which requests are numbered."""

    session_id: str
    client_name: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class TapRecord(NamedTuple):
    session_id: str
    data: bytes


class _TappedLine(NamedTuple):
    number: int
    time: float
    session_id: str
    connection: TapConnection
    direction: str
    line: bytes


class TapBuffer:
    def __init__(self, agent_id: str, max_bytes: int, server: str = "") -> None:
        self.lost: Counter[str] = Counter()
        """Messages that will never be delivered, by reason."""
        self.last_error = ""
        self.max_bytes = max_bytes
        self.too_large = f"larger than {max_bytes:,} bytes"
        self._agent_id = agent_id
        self._server = {"server": server} if server else {}
        self._messages: deque[_TappedLine] = deque()
        self._numbers = count(1)
        self._bytes = 0
        self._settled_at = 0.0
        self._changed = threading.Condition()

    def observer(self, connection: TapConnection, direction: str) -> Callable[[bytes], None]:
        """Cuts one direction's bytes into messages, which MCP over stdio ends with a line break."""
        partial = bytearray()

        def observe(chunk: bytes) -> None:
            *ends, rest = (chunk or b"\n").split(b"\n")
            for end in ends:
                self.put(connection, direction, bytes(partial) + end, time.time())
                partial.clear()
            if len(partial) <= self.max_bytes:
                partial.extend(rest)

        return observe

    def put(self, connection: TapConnection, direction: str, line: bytes, seen: float) -> None:
        """Adds a message, or counts it as lost if there is no room."""
        with self._changed:
            if len(line) > self.max_bytes:
                self.lose(self.too_large)
            elif self._bytes > CAPACITY_BYTES:
                self.lose(f"more than {CAPACITY_BYTES >> 20} MB were waiting")
            elif line.strip():
                number, session_id = next(self._numbers), connection.session_id
                self._messages.append(
                    _TappedLine(number, seen, session_id, connection, direction, line)
                )
                self._bytes += len(line) + _COST_OF_A_MESSAGE
                self._changed.notify_all()

    def lose(self, reason: str) -> None:
        with self._changed:
            self.lost[reason] += 1

    def losses(self) -> Counter[str]:
        """A copy of ``lost``, which other threads change."""
        with self._changed:
            return self.lost.copy()

    def oldest(self, timeout: float | None = None) -> list[TapRecord]:
        """The next records to deliver. Each stays in the buffer until ``settle``."""
        batch, size = [], 0
        with self._changed:
            self._changed.wait_for(lambda: self._messages, timeout)
            for message in self._messages:
                batch.append(message)
                size += len(message.line) + _COST_OF_A_MESSAGE
                if size >= _BATCH_BYTES:
                    break
        return [TapRecord(message.session_id, self._record(message)) for message in batch]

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
        connection = message.connection
        try:
            params = as_object(as_object(orjson.loads(message.line)).get("params"))
        except orjson.JSONDecodeError:
            # As a string, so that a line cannot break out of the envelope.
            body: object = message.line.decode(errors="replace")
        else:
            # A record is one line. In valid JSON, a line break can only be white space.
            body = orjson.Fragment(message.line.strip().translate(None, b"\r\n"))
            if message.direction == "to_server":
                meta = as_object(params.get("_meta"))
                client = params.get("clientInfo") or meta.get("io.modelcontextprotocol/clientInfo")
                name = first_text(as_object(client), "name")[:LONGEST_ID]
                connection.client_name = name or connection.client_name
        return json_bytes(
            {
                "session_id": message.session_id,
                "connection_id": connection.id,
                "record_id": f"{connection.id}-{message.number}",
                "agent_id": self._agent_id or connection.client_name,
                **self._server,
                "timestamp": message.time,
                "direction": message.direction,
                "message": body,
            }
        )
