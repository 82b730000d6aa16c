"""Serves the decoder over HTTP."""

import asyncio
import logging
from collections.abc import Sequence

from aiohttp import web
from pydantic import ValidationError
from torch import Tensor

from agentweir.base.http_access import HttpAccess
from agentweir.base.http_server import bound, stop_signal
from agentweir.base.threads import in_daemon_thread
from agentweir.private_judge import protocol
from agentweir.private_judge.decoder import Decoder, Task
from agentweir.private_judge.protocol import VerdictReply, VerdictRequest, WindowVerdict
from agentweir.private_judge.verdicts import LONGEST_VERDICT

log = logging.getLogger(__name__)

MOST_IN_HAND = 32
_SECONDS_TO_SEND = 30


def verdicts_on(decoder: Decoder, windows: Sequence[Tensor]) -> list[WindowVerdict]:
    found = decoder.generate(windows, Task.VERDICT, LONGEST_VERDICT)
    return [WindowVerdict(confidence=one.attack, text=one.text) for one in found]


async def serve(decoder: Decoder, access: HttpAccess, port: int) -> None:
    """Serves until SIGINT or SIGTERM."""
    app = web.Application(client_max_size=protocol.largest_request_bytes(decoder.recipe))
    app.router.add_post(protocol.PATH, _VerdictRoute(decoder, access).answer)
    stop = stop_signal()
    async with bound(app, access.host, port, auto_decompress=False, shutdown_timeout=5) as url:
        log.info("the private judge is at %s", url)
        await stop.wait()


class _VerdictRoute:
    def __init__(self, decoder: Decoder, access: HttpAccess) -> None:
        self._decoder = decoder
        self._access = access
        self._in_hand = 0
        self._turn = asyncio.Lock()

    async def answer(self, request: web.Request) -> web.Response:
        if not self._access.serves_host(request.headers.get("Host", "")):
            raise web.HTTPMisdirectedRequest
        if not self._access.admits(request.headers.get("Authorization", "")):
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        if self._in_hand >= MOST_IN_HAND:
            raise web.HTTPTooManyRequests(headers={"Retry-After": "1"})
        self._in_hand += 1
        try:
            windows = await self._windows_in(request)
            async with self._turn:
                verdicts = await in_daemon_thread(lambda: verdicts_on(self._decoder, windows))
        finally:
            self._in_hand -= 1
        return web.json_response(VerdictReply(verdicts=verdicts).model_dump())

    async def _windows_in(self, request: web.Request) -> list[Tensor]:
        try:
            async with asyncio.timeout(_SECONDS_TO_SEND):
                asked = VerdictRequest.model_validate_json(await request.read())
            if asked.encoder != self._decoder.recipe.encoder_digest:
                raise web.HTTPConflict(text="these vectors are from another model's encoder")
            return protocol.vectors_in(asked, self._decoder.recipe)
        except TimeoutError:
            raise web.HTTPRequestTimeout from None
        except ValidationError as invalid:
            error = invalid.errors()[0]
            place = ".".join(map(str, error["loc"])) or "the body"
            raise web.HTTPBadRequest(text=f"{place}: {error['msg']}") from None
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
