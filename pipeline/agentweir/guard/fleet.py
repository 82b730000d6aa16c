"""Passes each hook to the one guard of a fleet that holds its session."""

import secrets
from collections.abc import Mapping, Sequence
from hashlib import blake2s
from typing import NamedTuple

import aiohttp
from aiohttp import web

from agentweir.base.text import utf8

SENT_BY = "Agentweir-Guard"
"""The header with the id of the guard that passed a request on, or that answered it."""

_PASSED_ON = ("authorization", "x-api-key", "content-type", "x-on-failure")
_CONNECT_SECONDS, _ANSWER_SECONDS = 0.5, 60


class Routing(NamedTuple):
    answer: web.Response | None = None
    """None if this guard is to judge the hook."""
    is_astray: bool = False
    """The session's own guard is away, so its passages are not known here."""


class Fleet:
    """Needs a running event loop. Adding or removing a guard moves only its share of sessions."""

    def __init__(self, urls: Sequence[str]) -> None:
        self.id = secrets.token_hex(8)
        self._urls = [url.rstrip("/") for url in urls]
        self._own_urls: set[str] = set()
        """Learnt by passing a request to itself, so that all guards can have the same settings."""
        self._client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(_ANSWER_SECONDS, connect=_CONNECT_SECONDS),
        )

    async def route(
        self, request: web.Request, session_id: str, body: bytes, labels: Mapping[str, bytes]
    ) -> Routing:
        if not (self._urls and session_id) or SENT_BY in request.headers:
            return Routing()
        owner = max(self._urls, key=lambda url: blake2s(utf8(f"{url} {session_id}")).digest())
        if owner in self._own_urls:
            return Routing()
        headers = {
            name: text for name, text in request.headers.items() if name.lower() in _PASSED_ON
        }
        headers |= {name: text.decode(errors="replace") for name, text in labels.items()}
        try:
            async with self._client.post(
                owner + request.path,
                data=body,
                headers=headers | {SENT_BY: self.id},
                allow_redirects=False,
            ) as answer:
                if answer.headers.get(SENT_BY) == self.id:
                    self._own_urls.add(owner)
                if SENT_BY in answer.headers:
                    text, kind = await answer.read(), answer.content_type
                    return Routing(web.Response(status=answer.status, body=text, content_type=kind))
        except (aiohttp.ClientError, TimeoutError):
            pass
        return Routing(is_astray=True)

    async def close(self) -> None:
        await self._client.close()
