"""Reads a request's body and inflates it, within limits."""

import asyncio
import gzip
import io
import zlib

from aiohttp import web
from aiohttp.http import HttpProcessingError

from agentweir.intake.budget import Hold
from agentweir.intake.refusal import RefusedRequestError, RequestOutcome, malformed, oversized

_UPLOAD_SECONDS = 60
_CHUNK_BYTES = 1 << 18


async def read_body(request: web.Request, max_bytes: int, hold: Hold) -> bytes:
    """The body without its content encoding. The server must not have decompressed it."""
    encoding = request.headers.get("Content-Encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip"):
        raise RefusedRequestError(
            RequestOutcome.UNSUPPORTED, "Content-Encoding must be gzip, or be left out"
        )
    body = await _received(request, max_bytes, hold)
    if encoding != "gzip":
        return body
    size = await asyncio.to_thread(_inflated_size, body, max_bytes)
    hold(len(body) + size)
    return await asyncio.to_thread(_inflated, body, size)


async def _received(request: web.Request, max_bytes: int, hold: Hold) -> bytes:
    if (request.content_length or 0) > max_bytes:
        raise _over_the_limit("the body", max_bytes)
    body = io.BytesIO()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            # Held as it comes, so that a sender who only announces a large body takes no room.
            async for chunk in request.content.iter_any():
                if (size := body.tell() + len(chunk)) > max_bytes:
                    raise _over_the_limit("the body", max_bytes)
                hold(size)
                body.write(chunk)
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise RefusedRequestError(
            RequestOutcome.INCOMPLETE,
            f"the body broke off, or took over {_UPLOAD_SECONDS} s, after {body.tell():,} bytes",
        ) from None
    return body.getvalue()


def _inflated_size(body: bytes, max_bytes: int) -> int:
    """Measures the content without keeping any, and stops at the limit."""
    size = 0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as content:
            while chunk := content.read(_CHUNK_BYTES):
                if (size := size + len(chunk)) > max_bytes:
                    raise _over_the_limit("the inflated body", max_bytes)
    except (OSError, EOFError, zlib.error):
        raise malformed("Content-Encoding is gzip, but the body is not, or is cut short") from None
    return size


def _inflated(body: bytes, size: int) -> bytes:
    # gzip.decompress takes quadratic time on a body of many members.
    with gzip.GzipFile(fileobj=io.BytesIO(body)) as content:
        return content.read(size)


def _over_the_limit(what: str, max_bytes: int) -> RefusedRequestError:
    return oversized(f"{what} is larger than the limit of {max_bytes:,} bytes (intake_max_bytes)")
