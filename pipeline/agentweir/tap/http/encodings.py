"""Undoes a body's Content-Encoding as it arrives, in pieces of a bounded size."""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Inflate = Callable[[bytes], Iterable[bytes]]

_PIECE_BYTES = 1 << 16
_MOST_LAYERS = 3
# HTTP allows zstd a window of 8 MiB (RFC 9659).
_ZSTD_OPTIONS = {zstd.DecompressionParameter.window_log_max.value: 23}


class UnreadableBodyError(Exception):
    """The rest of a body cannot be recorded. The message quotes nothing of it."""


def inflater(content_encoding: str) -> Inflate:
    """A function from each chunk of one body to its plain pieces. Raises UnreadableBodyError."""
    names = [name.strip() for name in content_encoding.lower().split(",")]
    # Clients pass over an encoding that they do not know, and read the body all the same.
    names = [name for name in reversed(names) if name in _DECODERS]
    if len(names) > _MOST_LAYERS:
        raise UnreadableBodyError(f"it is compressed more than {_MOST_LAYERS} times")
    layers = [_DECODERS[name]() for name in names]

    def inflate(chunk: bytes) -> Iterator[bytes]:
        pieces: Iterable[bytes] = [chunk]
        for layer in layers:
            pieces = chain.from_iterable(map(layer, pieces))
        try:
            yield from pieces
        except (zlib.error, zstd.ZstdError, brotli.error):
            raise UnreadableBodyError("its compression is damaged") from None

    return inflate


class _ZlibBody:
    """Reads gzip of several members, and deflate with or without its header."""

    def __init__(self) -> None:
        self._zlib: zlib._Decompress | None = None

    def __call__(self, data: bytes) -> Iterator[bytes]:
        is_full = False
        while data or is_full:
            if self._zlib is None:
                has_header = data[0] == 0x1F or data[0] & 0x0F == zlib.DEFLATED
                self._zlib = zlib.decompressobj(47 if has_header else -zlib.MAX_WBITS)
            piece = self._zlib.decompress(data, _PIECE_BYTES)
            data, is_full = self._zlib.unconsumed_tail, len(piece) == _PIECE_BYTES
            if self._zlib.eof:
                data, is_full, self._zlib = self._zlib.unused_data, False, None
            yield piece


class _ZstdBody:
    def __init__(self) -> None:
        self._zstd = zstd.ZstdDecompressor(options=_ZSTD_OPTIONS)

    def __call__(self, data: bytes) -> Iterator[bytes]:
        while data or not self._zstd.needs_input:
            yield self._zstd.decompress(data, _PIECE_BYTES)
            data = b""
            if self._zstd.eof:
                data = self._zstd.unused_data
                self._zstd = zstd.ZstdDecompressor(options=_ZSTD_OPTIONS)


class _BrotliBody:
    def __init__(self) -> None:
        self._brotli = brotli.Decompressor()

    def __call__(self, data: bytes) -> Iterator[bytes]:
        while piece := self._brotli.process(data, output_buffer_limit=_PIECE_BYTES):
            yield piece
            data = b""


_DECODERS: dict[str, Callable[[], Inflate]] = {
    "gzip": _ZlibBody,
    "x-gzip": _ZlibBody,
    "deflate": _ZlibBody,
    "zstd": _ZstdBody,
    "br": _BrotliBody,
}
