"""Hands a route's notifications to its sender, one at a time, until each is accepted or refused."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

import aiohttp

from agentweir.base.retry import backoff_seconds
from agentweir.notify.config import Route
from agentweir.notify.notification import Notification
from agentweir.notify.queue import RouteQueue
from agentweir.notify.sender import Answer, Sender
from agentweir.notify.slack import SlackSender
from agentweir.notify.webhook import WebhookSender

log = logging.getLogger(__name__)

SENDERS: dict[str, type[Sender]] = {"webhook": WebhookSender, "slack": SlackSender}
"""By the ``type`` of a route."""

_REQUEST_SECONDS = 15

# Others, such as 401, 404 and 410, are about the route: dropping on those would drop everything.
_ABOUT_THE_MESSAGE = (400, 409, 413, 422)
_FORBIDDEN = 403


class Dispatcher:
    def __init__(self, route: Route, folder: Path, queue: RouteQueue) -> None:
        """``folder`` is where the route's files are."""
        self.sent = self.failed = self.retries = 0
        self.has_work = asyncio.Event()
        self._route = route
        self._sender = SENDERS[route.type](route, folder)
        self._queue = queue
        self._failures = 0
        self._trouble = ""

    async def run(self) -> None:
        async with aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=_REQUEST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Content-Type": "application/json", "User-Agent": "agentweir"},
        ) as session:
            while True:
                message = await self._next_message()
                pause = self._conclude(message, await self._sender.send(session, message))
                await asyncio.sleep(max(pause, 60 / self._route.messages_per_minute))

    async def _next_message(self) -> Notification:
        while True:
            # During an outage digests go on growing, rather than piling up one a period.
            if not (self._trouble and self._queue.ready):
                self._queue.end_periods(time.monotonic())
            if self._queue.ready:
                return self._queue.ready[0]
            self.has_work.clear()
            end = self._queue.next_period_end
            with suppress(TimeoutError):
                async with asyncio.timeout(None if end is None else end - time.monotonic()):
                    await self.has_work.wait()

    def _conclude(self, message: Notification, answer: Answer) -> float:
        """Acts on the receiver's answer. Returns the seconds to wait before the next request."""
        name = self._route.name
        if 200 <= answer.status < 300:
            self.sent += 1
            if self._trouble:
                log.info("route %s is delivering again", name)
        elif self._is_final(message, answer.status):
            self.failed += 1
            log.error(
                "route %s: the receiver refused %s (%s); dropped its %d alerts, from %s on",
                *(name, message.id, answer.description, message.count, message.alert.alert_id),
            )
        else:
            self.retries += 1
            self._failures += 1
            if answer.description != self._trouble:
                log.warning("route %s cannot deliver (%s); retrying", name, answer.description)
            self._trouble = answer.description
            if answer.status == _FORBIDDEN:
                message.sent_when_forbidden = self.sent
                self._queue.end_periods(time.monotonic())
                self._queue.ready.rotate(-1)
            return max(backoff_seconds(self._failures), answer.retry_after)
        self._queue.settle(message)
        self._trouble, self._failures = "", 0
        return 0

    def _is_final(self, message: Notification, status: int) -> bool:
        if status == _FORBIDDEN:
            # A revoked token, or a firewall that dislikes this evidence: the latter if another
            # message got through between two refusals.
            return message.sent_when_forbidden not in (None, self.sent)
        return status in _ABOUT_THE_MESSAGE
