"""Passes HTTP requests to the server and its answers back, and shows the recorder each chunk."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, aclosing
from weakref import WeakKeyDictionary

import aiohttp
from aiohttp import hdrs, web
from multidict import CIMultiDict, CIMultiDictProxy

from agentweir.base.http_access import is_loopback
from agentweir.base.http_server import bound, os_cause, stop_signal
from agentweir.base.text import utf8
from agentweir.tap.http.addresses import Listener, Upstream
from agentweir.tap.http.connections import HttpExchange
from agentweir.tap.http.recorder import BodyRecorder, Observer
from agentweir.tap.reporter import Warn

_EVENT_STREAM = "text/event-stream"
_MCP_SESSION = "Mcp-Session-Id"
_FOR_ONE_HOP = {
    *("connection", "keep-alive", "proxy-connection", "proxy-authenticate", "proxy-authorization"),
    *("te", "trailer", "transfer-encoding", "upgrade", "expect", "host"),
}
_ADDED_TO_REQUESTS = (hdrs.ACCEPT, hdrs.ACCEPT_ENCODING, hdrs.CONTENT_TYPE, hdrs.USER_AGENT)
_ADDED_TO_ANSWERS = (hdrs.CONTENT_TYPE, hdrs.SERVER)
_LONGEST_HEADER = 64 << 10
_CONNECT_SECONDS = 30
# Below the five seconds of uvicorn and Node, so that no POST goes down a closing connection.
_KEEP_ALIVE_SECONDS = 3
_LAST_ANSWERS_SECONDS = 1


class _RelayedResponse(web.StreamResponse):
    def __init__(self, answer: aiohttp.ClientResponse) -> None:
        headers = _end_to_end(answer.headers)
        super().__init__(status=answer.status, reason=answer.reason, headers=headers)
        self.unsent = [name for name in _ADDED_TO_ANSWERS if name not in headers]


class HttpRelay:
    _client: aiohttp.ClientSession

    def __init__(
        self, upstream: Upstream, listener: Listener, recorder: BodyRecorder, warn: Warn
    ) -> None:
        self._upstream = upstream
        self._listener = listener
        self._recorder = recorder
        self._warn = warn
        self._last_warning = ""
        self._lookups: WeakKeyDictionary[object, Future[str] | None] = WeakKeyDictionary()

    def serve(self, on_listening: Callable[[], None]) -> None:
        """Relays until SIGINT or SIGTERM, and returns once the recorder has caught up."""
        asyncio.run(self._serve(on_listening))
        self._recorder.close()

    async def _serve(self, on_listening: Callable[[], None]) -> None:
        stop, host = stop_signal(), self._listener.host
        async with _new_client() as self._client, self._listening() as url:
            self._warn(f"relaying {url} to {self._upstream.origin}")
            if not self._listener.is_local:
                self._warn(
                    f"{host} is not loopback: whoever can reach this port can reach the server"
                )
            on_listening()
            await stop.wait()

    def _listening(self) -> AbstractAsyncContextManager[str]:
        app = web.Application()
        app.router.add_route("*", "/{path:(?s:.*)}", self._handle)
        app.on_response_prepare.append(_drop_added_headers)
        # aiohttp's report of a malformed request quotes its headers, and so the token.
        silent = logging.getLogger(__name__)
        silent.disabled = True
        return bound(
            app,
            self._listener.host,
            self._listener.port,
            logger=silent,
            auto_decompress=False,
            handler_cancellation=True,
            max_field_size=_LONGEST_HEADER,
            shutdown_timeout=_LAST_ANSWERS_SECONDS,
        )

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        headers = request.headers
        if refusal := self._listener.refusal(request.host, headers.getall(hdrs.ORIGIN, [])):
            return _error(403, refusal)
        # Other paths serve OAuth, for one, whose bodies hold secrets.
        accepts_stream = _EVENT_STREAM in ",".join(headers.getall(hdrs.ACCEPT, [])).lower()
        is_mcp = accepts_stream or self._upstream.is_endpoint(request.rel_url)
        exchange = self._exchange(request) if is_mcp else None
        observe = self._observer(exchange, "to_server", headers)
        body = self._observed(request.content, observe) if request.body_exists else None
        try:
            if body and exchange and self._recorder.enforcer:
                body = await self._judged(body)
                if exchange.refusal:
                    return web.Response(body=exchange.refusal, content_type="application/json")
            async with self._client.request(
                request.method,
                self._upstream.target(request.rel_url),
                headers=_end_to_end(headers),
                data=body,
                allow_redirects=False,
            ) as answer:
                return await self._pass_back(request, answer, exchange)
        except (aiohttp.ClientError, TimeoutError) as error:
            failure = f"no answer from {self._upstream.origin}: {_cause(error)}"
            self._warn_once(failure)
            if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
                # Nothing has read the request yet, and a call that was only tried still counts.
                async for _ in self._observed(request.content, observe):
                    pass
            return _error(502, failure)
        finally:
            observe(b"")

    async def _pass_back(
        self, request: web.Request, answer: aiohttp.ClientResponse, exchange: HttpExchange | None
    ) -> web.StreamResponse:
        response = _RelayedResponse(answer)
        if location := answer.headers.get(hdrs.LOCATION):
            self._redirect(request, response, location, is_mcp=exchange is not None)
        else:
            self._last_warning = ""
        if exchange:
            exchange.mcp_session = exchange.mcp_session or answer.headers.get(_MCP_SESSION, "")
        # A server may turn down a GET or a DELETE, and what it says then is no message.
        has_messages = request.method == hdrs.METH_POST or answer.status < 300
        observe = self._observer(exchange if has_messages else None, "to_client", answer.headers)
        try:
            await response.prepare(request)
            async with aclosing(self._observed(answer.content, observe)) as chunks:
                async for chunk in chunks:
                    await response.write(chunk)
        except (aiohttp.ClientError, OSError):
            # An orderly end would tell the client that it has the whole answer.
            if request.transport:
                request.transport.close()
        finally:
            observe(b"")
        return response

    def _redirect(
        self, request: web.Request, response: web.StreamResponse, location: str, *, is_mcp: bool
    ) -> None:
        """Keeps the client at the tap, which the server's own address would lead it around."""
        if through_tap := self._upstream.through_tap(location, request.host):
            response.headers[hdrs.LOCATION] = through_tap
        elif is_mcp:
            self._warn_once("the server redirects to another one, which is not recorded")

    def _exchange(self, request: web.Request) -> HttpExchange:
        credential = request.headers.get(hdrs.AUTHORIZATION, "").rpartition(" ")[2]
        return HttpExchange(
            request.remote or "",
            self._peer_session(request),
            request.headers.get(_MCP_SESSION, ""),
            utf8(credential),
        )

    def _peer_session(self, request: web.Request) -> Future[str] | None:
        peers, transport = self._recorder.connections.peers, request.transport
        if not (peers and transport and is_loopback(request.remote or "")):
            return None
        if not self._lookups.get(transport):
            theirs, ours = map(transport.get_extra_info, ("peername", "sockname"))
            self._lookups[transport] = theirs and peers.look_up(theirs[:2], ours[:2])
        return self._lookups[transport]

    def _observer(
        self, exchange: HttpExchange | None, direction: str, headers: CIMultiDictProxy[str]
    ) -> Observer:
        if exchange is None:
            return lambda chunk: None
        media_type = headers.get(hdrs.CONTENT_TYPE, "").partition(";")[0].lower()
        return self._recorder.observer(
            exchange,
            direction,
            encoding=",".join(headers.getall(hdrs.CONTENT_ENCODING, [])),
            is_event_stream=_EVENT_STREAM in media_type,
        )

    async def _observed(
        self, body: aiohttp.StreamReader, observe: Observer
    ) -> AsyncGenerator[bytes, None]:
        async for chunk in body.iter_any():
            # First, so that a request is always recorded before its response.
            observe(chunk)
            if body.at_eof():
                observe(b"")
            await self._recorder.keep_up()
            yield chunk
        observe(b"")
        await self._recorder.keep_up()

    async def _judged(self, body: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
        """The same body, once all of it has been observed."""
        held, size = [], 0
        async for chunk in body:
            held.append(chunk)
            if (size := size + len(chunk)) > 2 * self._recorder.max_bytes:
                raise web.HTTPRequestEntityTooLarge(self._recorder.max_bytes, size)

        async def again() -> AsyncGenerator[bytes, None]:
            yield b"".join(held)

        return again()

    def _warn_once(self, warning: str) -> None:
        if warning != self._last_warning:
            self._last_warning = warning
            self._warn(warning)


def _new_client() -> aiohttp.ClientSession:
    """A client that adds nothing, keeps nothing, and lets a stream be silent for ever."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS),
        timeout=aiohttp.ClientTimeout(total=None, connect=_CONNECT_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=_ADDED_TO_REQUESTS,
        auto_decompress=False,
        max_field_size=_LONGEST_HEADER,
    )


def _end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    named = ",".join(headers.getall(hdrs.CONNECTION, [])).lower().split(",")
    dropped = _FOR_ONE_HOP | {name.strip() for name in named}
    return CIMultiDict(
        (name, text) for name, text in headers.items() if name.lower() not in dropped
    )


async def _drop_added_headers(_: web.Request, response: web.StreamResponse) -> None:
    if isinstance(response, _RelayedResponse):
        for name in response.unsent:
            response.headers.popall(name, None)


def _error(status: int, message: str) -> web.Response:
    error = {"code": -32000, "message": f"agentweir tap: {message}"}
    return web.json_response({"jsonrpc": "2.0", "id": None, "error": error}, status=status)


def _cause(error: Exception) -> str:
    """In words of our own, since aiohttp's quote the URL."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted. SSL_CERT_FILE can name another authority"
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed"
    if isinstance(error, TimeoutError):
        return f"no connection within {_CONNECT_SECONDS} s"
    if isinstance(error, aiohttp.ClientConnectorError):
        return os_cause(error.os_error)
    return "it closed the connection, or did not speak HTTP"
