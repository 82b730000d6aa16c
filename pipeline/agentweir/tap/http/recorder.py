"""Turns the bodies that pass into messages, in a thread of its own and in bounded memory."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentweir.events.model import too_large
from agentweir.tap.buffer import TapBuffer
from agentweir.tap.http.connections import HttpConnections, HttpExchange
from agentweir.tap.http.encodings import Inflate, UnreadableBodyError, inflater
from agentweir.tap.http.framing import EventStream, Framed, WholeBody
from agentweir.tap.records import TapConnection

if TYPE_CHECKING:
    from agentweir.tap.enforcer import Enforcer

Observer = Callable[[bytes], None]
"""Gets each chunk, and an empty one at the end."""

WAITING_BYTES = 16 << 20
"""Chunks that the thread has yet to read. Past this, the relay waits for it."""
IN_MEMORY_BYTES = 64 << 20
"""Messages whose end has not come yet, in all bodies together. Past this, they go to disk."""
UNFINISHED_BYTES = 2 << 30
"""The same, in memory and on disk. To make a body wait instead could hold up all the others."""
_COST_OF_A_CHUNK = 200
# A decompressor's own window is not ours to see, so it is charged at a flat rate.
_COST_OF_AN_ENCODING = 256 << 10
_SHORTEST_CREDENTIAL = 8
_POLL_SECONDS = 0.001


@dataclass(slots=True, repr=False)
class _TappedBody:
    exchange: HttpExchange
    direction: str
    encoding: str
    framing: WholeBody | EventStream | None
    """None once the body has ended, or was given up."""
    inflate: Inflate | None = None
    held_bytes: int = 0


class BodyRecorder:
    def __init__(
        self, buffer: TapBuffer, connections: HttpConnections, enforcer: Enforcer | None = None
    ) -> None:
        self.connections = connections
        self.enforcer = enforcer
        self.max_bytes = buffer.max_bytes
        self._buffer = buffer
        self._chunks: queue.SimpleQueue[tuple[_TappedBody, bytes, float] | None]
        self._chunks = queue.SimpleQueue()
        # Each has one writer, so their difference needs no lock.
        self._bytes_given = self._bytes_read = 0
        self._unfinished_bytes = 0
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def observer(
        self, exchange: HttpExchange, direction: str, *, encoding: str, is_event_stream: bool
    ) -> Observer:
        """Takes each chunk of one body, and an empty one at its end. It never blocks or raises."""
        framing = (EventStream if is_event_stream else WholeBody)(self._buffer.max_bytes)
        body = _TappedBody(exchange, direction, encoding, framing)
        has_begun = has_ended = False

        def observe(chunk: bytes) -> None:
            nonlocal has_begun, has_ended
            if has_ended:
                return
            has_begun, has_ended = has_begun or bool(chunk), not chunk
            if has_begun:
                self._bytes_given += len(chunk) + _COST_OF_A_CHUNK
                self._chunks.put((body, chunk, time.time()))

        return observe

    async def keep_up(self) -> None:
        """Waits while the thread is far behind, or has yet to judge what was observed.

        It in turn waits only for a sink that works.
        """
        needed = self._bytes_given - (0 if self.enforcer else WAITING_BYTES)
        while self._bytes_read < needed:
            await asyncio.sleep(_POLL_SECONDS)

    def close(self) -> None:
        """Returns once all that was observed is in the buffer."""
        self._chunks.put(None)
        self._thread.join()

    def _work(self) -> None:
        while item := self._chunks.get():
            body, chunk, seen = item
            try:
                self._read(body, chunk, seen)
            except Exception as error:  # One body must not end the recording of all.
                connection = body.exchange.connection or TapConnection("")
                reason = f"the rest of a body could not be read: {_cause(error)}"
                self._buffer.lose(connection, body.direction, "unreadable", reason)
                self._note_unreadable(body, reason)
                _give_up(body)
            self._account(body)
            self._bytes_read += len(chunk) + _COST_OF_A_CHUNK

    def _read(self, body: _TappedBody, chunk: bytes, seen: float) -> None:
        if body.framing is None:
            return
        if not chunk:
            self._put(body, body.framing.end(), seen)
            body.framing = body.inflate = None
            return
        body.inflate = body.inflate or inflater(body.encoding)
        room = len(chunk) + 2 * self._buffer.max_bytes
        for piece in body.inflate(chunk):
            self._put(body, body.framing.feed(piece), seen)
            self._account(body)
            if (room := room - len(piece)) < 0:
                raise UnreadableBodyError("it inflates too far")
            if self._unfinished_bytes > max(UNFINISHED_BYTES, 2 * self._buffer.max_bytes):
                raise UnreadableBodyError("too many large messages were under way")
            if self._unfinished_bytes > IN_MEMORY_BYTES and body.framing.message.held_bytes:
                body.framing.message.spill()

    def _account(self, body: _TappedBody) -> None:
        flat = _COST_OF_AN_ENCODING if body.encoding else 0
        held = body.framing.message.held_bytes + flat if body.framing else 0
        self._unfinished_bytes += held - body.held_bytes
        body.held_bytes = held

    def _put(self, body: _TappedBody, messages: Framed, seen: float) -> None:
        credential = body.exchange.credential
        for message in messages:
            if message is None:
                connection = self.connections.of(body.exchange, body.direction, b"")
                self._buffer.lose_oversized(connection, body.direction)
                self._note_unreadable(body, f"it is {too_large(self.max_bytes)}")
            elif message:
                # A server may quote the token that it refuses.
                if len(credential) >= _SHORTEST_CREDENTIAL:
                    message = message.replace(credential, b"[redacted]")
                connection = self.connections.of(body.exchange, body.direction, message)
                if not self.enforcer:
                    self._buffer.put(connection, body.direction, message, seen)
                elif refusal := self.enforcer.put(connection, body.direction, message, seen):
                    body.exchange.refusal = refusal

    def _note_unreadable(self, body: _TappedBody, cause: str) -> None:
        if self.enforcer and (refusal := self.enforcer.unreadable(body.direction, cause)):
            body.exchange.refusal = refusal


def _give_up(body: _TappedBody) -> None:
    if body.framing:
        # On a full disk, even closing a file fails.
        with contextlib.suppress(OSError):
            body.framing.message.clear()
    body.framing = body.inflate = None


def _cause(error: Exception) -> str:
    if isinstance(error, UnreadableBodyError):
        return str(error)
    if isinstance(error, OSError):
        return f"no temporary file could hold it ({error.strerror})"
    return f"an internal error ({type(error).__name__})"
