"""Splits a stream of JSON into records: lines, one array, pretty-printed or run together."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from agentweir.events import _native

_BETWEEN = re.compile(rb"(?:[\s,\x00\x1e]++|\xef\xbb\xbf)*+")
_RUN_TOGETHER = re.compile(rb'\}[\s,]*+\{\s*+"')
_IN_STRING = re.compile(rb'(?:[^"\\\n]++|\\[^\n])*+')
_STRUCTURE = re.compile(rb'["{}\[\]]|\n(?=\{|\Z)')
_BATCH = re.compile(rb'\[\s*+\{[^\n]{0,200}?"jsonrpc"')
_CLOSER = {ord("{"): b"}", ord("["): b"]"}
_KEPT_OF_OVERSIZED = 1024


def _balanced(levels: int) -> bytes:
    """Text that leaves the depth as it is. A regex passes over it far sooner than a loop does."""
    nested = rb"|[{\[]%s[}\]]" % _balanced(levels - 1) if levels else b""
    return rb'(?:[^"{}\[\]\n]++|"%s"|\n(?=[^{])%s)*+' % (_IN_STRING.pattern, nested)


_BALANCED = re.compile(_balanced(3))


class Piece(Struct, gc=False):
    line: int
    data: bytes
    is_oversized: bool = False
    opens_array: bool = False


class Splitter:
    """Cuts a stream of bytes into records.

    Holds about one record in memory. A broken record ends where the next one clearly begins.
    """

    def __init__(self, chunks: Iterator[bytes], max_bytes: int) -> None:
        self._chunks = chunks
        self._max_bytes = max_bytes
        self._buffer = bytearray()
        self._line = 1
        self._in_array = False
        self._tried_line = 0

    def __iter__(self) -> Iterator[Piece]:
        buffer, is_first = self._buffer, False
        while buffer or self._fill():
            first = buffer[0]
            if first != ord("{") and (gap := _length(_BETWEEN, buffer, 0)):
                self._drop(gap)
            elif self._in_array and first == ord("]"):
                self._in_array = False
                self._drop(1)
            elif self._in_array and first in b'{["':
                yield replace(self._value(), opens_array=is_first)
                is_first = False
            elif first not in b"{[":
                yield self._rest_of_line()
            elif piece := self._whole_line():
                yield piece
            elif first == ord("[") and self._opens_array():
                self._in_array = is_first = True
                self._drop(1)
            else:
                yield self._value() if first == ord("{") else self._rest_of_line()

    def _fill(self) -> bool:
        chunk = next(self._chunks, b"")
        self._buffer += chunk
        return bool(chunk)

    def _drop(self, count: int) -> None:
        self._line += self._buffer.count(b"\n", 0, count)
        del self._buffer[:count]

    def _line_end(self, start: int = 0) -> int:
        """Where the line at ``start`` ends; past the limit, wherever the buffer does."""
        searched = start
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            if searched - start > self._max_bytes or not self._fill():
                return searched
        return end

    def _whole_line(self) -> Piece | None:
        """The quick way, for a line that is plainly one record."""
        # Once for each line, or records that are run together would take quadratic time.
        if self._tried_line == self._line:
            return None
        self._tried_line = self._line
        buffer, end = self._buffer, self._line_end()
        if end > self._max_bytes or (buffer[0] == ord("[") and not _BATCH.match(buffer)):
            return None
        closer = _CLOSER[buffer[0]]
        if not buffer.endswith((closer, closer + b"\r"), 0, end):
            return None
        line = bytes(buffer[:end]).rstrip()
        if closer == b"}" and not _native.is_one_value(line) and _RUN_TOGETHER.search(line):
            return None
        piece = Piece(self._line, line)
        self._line += 1
        del buffer[: end + 1]
        return piece

    def _opens_array(self) -> bool:
        """Tells ``[{`` from a line of text such as ``[INFO] started``."""
        while (after := 1 + _length(_BETWEEN, self._buffer, 1)) == len(self._buffer):
            if after > self._max_bytes or not self._fill():
                return False
        return self._buffer[after] in b'{]"' or bool(_BATCH.match(self._buffer, after))

    def _rest_of_line(self) -> Piece:
        end = self._line_end()
        oversized = end > self._max_bytes
        data = bytes(self._buffer[: _KEPT_OF_OVERSIZED if oversized else end])
        piece = Piece(self._line, data.rstrip(), oversized)
        while end:
            self._drop(end)
            end = self._line_end()
        return piece

    def _value(self) -> Piece:
        """One value, found by its brackets."""
        buffer, line = self._buffer, self._line
        position, depth, in_string, head = 0, 0, False, b""
        while True:
            if position > self._max_bytes:
                head = head or bytes(buffer[:_KEPT_OF_OVERSIZED])
                self._drop(position)
                position = 0
            if in_string:
                position += _length(_IN_STRING, buffer, position)
                if buffer[position : position + 1] == b'"':
                    position, in_string = position + 1, False
                    if depth == 0:
                        break
                elif b"\n" in buffer[position : position + 2] or not self._fill():
                    position = self._line_end(position)
                    break
                continue
            if depth:
                position += _length(_BALANCED, buffer, position)
            token = _STRUCTURE.search(buffer, position)
            if token is None or (token[0] == b"\n" and token.end() == len(buffer)):
                position = token.start() if token else len(buffer)
                if not self._fill():
                    break
                continue
            position, mark = token.end(), bytes(token[0])
            if mark == b"\n":
                if self._next_record_begins(position):
                    break
            elif mark == b'"':
                in_string = True
            elif (depth := depth + (1 if mark in b"{[" else -1)) == 0:
                break
        head = head or (bytes(buffer[:_KEPT_OF_OVERSIZED]) if position > self._max_bytes else b"")
        piece = Piece(line, head or bytes(buffer[:position]).rstrip(), bool(head))
        self._drop(position)
        return piece

    def _next_record_begins(self, start: int) -> bool:
        """Whether an unindented ``{`` opens a new record, and so shows this one was cut short."""
        before = self._buffer[max(0, start - 80) : start].rstrip()
        if not before.endswith((b"[", b",", b":")):
            return True
        line = self._buffer[start : self._line_end(start)].rstrip()
        return line.startswith(b'{"') and line.endswith(b"}")


def _length(pattern: re.Pattern[bytes], buffer: bytearray, start: int) -> int:
    found = pattern.match(buffer, start)
    return found.end() - start if found else 0
