"""Cuts an HTTP body into messages: the whole of it, or the data of each server-sent event."""

from codecs import BOM_UTF8
from collections.abc import Iterator

Framed = Iterator[bytes | None]
"""Each finished message, or None for one that was too large."""

_DATA = b"data:"


class WholeBody:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._body = bytearray()
        self._is_too_large = False

    @property
    def held_bytes(self) -> int:
        return len(self._body)

    def feed(self, piece: bytes) -> Framed:
        if not self._is_too_large:
            self._body += piece
            if len(self._body) > self._max_bytes:
                self._body, self._is_too_large = bytearray(), True
                yield None

    def end(self) -> Framed:
        yield bytes(self._body).removeprefix(BOM_UTF8)


class EventStream:
    """Reads ``text/event-stream``. Events of every type count, since clients differ in that."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._line = bytearray()
        self._data = bytearray()
        self._is_too_large = False
        self._after_return = False

    @property
    def held_bytes(self) -> int:
        return len(self._line) + len(self._data)

    def feed(self, piece: bytes) -> Framed:
        if not piece:
            return
        # A line ends with CR, LF or both, and a chunk can end between the two.
        lines = piece.removeprefix(b"\n" if self._after_return else b"").splitlines(keepends=True)
        self._after_return = piece.endswith(b"\r")
        for line in lines:
            self._line += line.rstrip(b"\r\n")
            if self.held_bytes > self._max_bytes + len(BOM_UTF8 + _DATA + b" "):
                # What is left of the line still tells data from a comment.
                del self._line[len(BOM_UTF8 + _DATA) :]
                if self._line.removeprefix(BOM_UTF8).startswith(_DATA):
                    self._data, self._is_too_large = bytearray(), True
            if line.endswith((b"\r", b"\n")):
                yield from self._end_line()

    def end(self) -> Framed:
        """Gives an unfinished event too, since some clients act on it."""
        yield from self._end_line()
        yield from self._end_line()

    def _end_line(self) -> Framed:
        line, self._line = self._line.removeprefix(BOM_UTF8), bytearray()
        if line.startswith(_DATA) and not self._is_too_large:
            self._data += line[len(_DATA) :].removeprefix(b" ") + b"\n"
        elif not line and (self._data or self._is_too_large):
            yield None if self._is_too_large else bytes(self._data[:-1])
            self._data, self._is_too_large = bytearray(), False
