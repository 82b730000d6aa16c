"""Decompresses a Kafka batch in small chunks, so that its full size is never in memory."""

import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

import cramjam
from lz4.frame import LZ4FrameDecompressor

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Chunks = Iterator[bytes | memoryview]
"""Each costs little time. One may be empty, so that the reader can pause during a long search."""

_CHUNK_BYTES = 128 << 10
_INPUT_BYTES = 32 << 10
_WINDOW_LOG = 25
_WINDOW_BYTES = 1 << _WINDOW_LOG
"""The most output that a decompressor may keep."""
_XERIAL_MAGIC = b"\x82SNAPPY\x00"
_XERIAL_HEADER_BYTES = 16
# Snappy's compressors look back 64 KiB at most, though the format allows more.
_SNAPPY_WINDOW_BYTES = 1 << 20


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes | None: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _Gzip:
    """Keeps the input that it has not used yet, as the other decompressors do."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        chunk = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return chunk


class _Zstd:
    """Bounds the window. The highest levels ask for 128 MiB, but fill it only as output comes."""

    _NARROW = {zstd.DecompressionParameter.window_log_max.value: _WINDOW_LOG}

    def __init__(self) -> None:
        self._zstd = zstd.ZstdDecompressor(options=self._NARROW)
        self._is_wide = False
        self._output_bytes = 0
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        try:
            chunk = self._zstd.decompress(data, max_length)
        except zstd.ZstdError:
            if self._output_bytes or self._is_wide:
                raise
            self._zstd, self._is_wide = zstd.ZstdDecompressor(), True
            chunk = self._zstd.decompress(data, max_length)
        self._output_bytes += len(chunk)
        if self._is_wide and self._output_bytes > _WINDOW_BYTES:
            raise ValueError(f"it needs a zstd window of over {_WINDOW_BYTES >> 20} MiB")
        self.eof, self.unused_data = self._zstd.eof, self._zstd.unused_data
        return chunk


def _slices(data: memoryview) -> Chunks:
    return (data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES))


def _frames(new_decompressor: Callable[[], _Decompressor], data: memoryview) -> Chunks:
    """Decompresses one frame after another."""
    position = 0
    while position < len(data):
        decompressor, is_drained = new_decompressor(), True
        while not decompressor.eof:
            given = bytes(data[position : position + _INPUT_BYTES]) if is_drained else b""
            if is_drained and not given:
                raise ValueError("the compressed data is cut short")
            position += len(given)
            chunk = decompressor.decompress(given, _CHUNK_BYTES)
            is_drained = not chunk
            yield chunk
        position -= len(decompressor.unused_data or b"")


def _snappy(data: memoryview) -> Chunks:
    """Decompresses Java's series of blocks, or the single block that other clients write."""
    if data[: len(_XERIAL_MAGIC)] != _XERIAL_MAGIC:
        yield from _snappy_block(data)
        return
    end = _XERIAL_HEADER_BYTES
    while end < len(data):
        start = end + 4
        end = start + int.from_bytes(data[end:start])
        yield b""
        yield from _snappy_block(data[start:end])


def _snappy_block(block: memoryview) -> Chunks:
    if cramjam.snappy.decompress_raw_len(block) <= _WINDOW_BYTES:
        yield from _slices(memoryview(cramjam.snappy.decompress_raw(block)))
        return
    # No library streams one block. So each run of its elements becomes a block of its own, which
    # opens with the output before it as a literal.
    start = next(index for index, byte in enumerate(block) if byte < 0x80) + 1
    window = b""
    while start < len(block):
        end, size = _snappy_run(block, start)
        if size > _WINDOW_BYTES:
            raise ValueError(f"it has a snappy literal of over {_WINDOW_BYTES >> 20} MiB")
        total = len(window) + size
        length = bytes(total >> shift & 0x7F | 0x80 for shift in (0, 7, 14, 21)) + b"\0"
        literal = b"\xfc" + (len(window) - 1).to_bytes(4, "little") + window if window else b""
        output = memoryview(cramjam.snappy.decompress_raw(length + literal + block[start:end]))
        yield from _slices(output[len(window) :])
        start, window = end, bytes(output[-_SNAPPY_WINDOW_BYTES:])


def _snappy_run(block: memoryview, position: int) -> tuple[int, int]:
    """Passes over elements until they fill a chunk. Returns their end and their output's size."""
    size = 0
    while size < _CHUNK_BYTES and position < len(block):
        upper, kind = divmod(block[position], 4)
        position += 1
        if kind:  # A copy, with an offset of one, two or four bytes.
            size += upper % 8 + 4 if kind == 1 else upper + 1
            position += 1 << (kind - 1)
            continue
        if (width := upper - 59) > 0:  # A long literal, whose length follows.
            upper = int.from_bytes(block[position : position + width], "little")
            position += width
        size += upper + 1
        position += upper + 1
    return position, size


CODECS: dict[int, Callable[[memoryview], Chunks]] = {
    0: _slices,
    1: partial(_frames, _Gzip),
    2: _snappy,
    3: partial(_frames, LZ4FrameDecompressor),
    4: partial(_frames, _Zstd),
}
"""By the number in a batch's attributes. Each raises errors of its own for bad data."""
