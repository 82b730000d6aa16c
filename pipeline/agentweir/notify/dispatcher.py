"""Posts a route's messages, one at a time, until each is accepted or refused for good."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import NamedTuple

import aiohttp

from agentweir.base.retry import backoff_delays
from agentweir.notify.config import Route, SecretError
from agentweir.notify.notification import Notification
from agentweir.notify.queue import RouteQueue
from agentweir.notify.slack import slack_body
from agentweir.notify.webhook import signed_headers, webhook_body

log = logging.getLogger(__name__)

_REQUEST_SECONDS = 15
_LONGEST_RETRY_AFTER = 3_600
# Others, such as 401, 404 and 410, are about the route: dropping on those would drop everything.
_ABOUT_THE_MESSAGE = (400, 409, 413, 422)
_FORBIDDEN = 403


class _Answer(NamedTuple):
    description: str
    status: int = 0
    retry_after: float = 0


class Dispatcher:
    def __init__(self, route: Route, folder: Path, queue: RouteQueue) -> None:
        """``folder`` is where the route's files are."""
        self.sent = self.failed = self.retries = 0
        self.has_work = asyncio.Event()
        self._route = route
        self._folder = folder
        self._queue = queue
        self._delays = backoff_delays()
        self._trouble = ""

    async def run(self) -> None:
        async with aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=_REQUEST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Content-Type": "application/json", "User-Agent": "agentweir"},
        ) as session:
            while True:
                message = await self._next_message()
                pause = self._conclude(message, await self._post(session, message))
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

    async def _post(self, session: aiohttp.ClientSession, message: Notification) -> _Answer:
        try:
            if secret := self._route.secret:
                body, key = webhook_body(message), secret.as_key(self._folder)
                headers = signed_headers(key, message.id, int(time.time()), body)
            else:
                body, headers = slack_body(message), {}
            url = self._route.url.as_url(self._folder)
            async with session.post(url, data=body, headers=headers, allow_redirects=False) as got:
                wait = seconds_to_wait(got.headers.get("Retry-After", ""), time.time())
                return _Answer(f"HTTP {got.status}", got.status, wait)
        except SecretError as error:
            return _Answer(f"its URL or secret: {error}")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # The text of these can hold the URL.
            return _Answer(type(error).__name__)

    def _conclude(self, message: Notification, answer: _Answer) -> float:
        """Returns the seconds to wait before the next request."""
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
            if answer.description != self._trouble:
                log.warning("route %s cannot deliver (%s); retrying", name, answer.description)
            self._trouble = answer.description
            if answer.status == _FORBIDDEN:
                message.sent_when_forbidden = self.sent
                self._queue.end_periods(time.monotonic())
                self._queue.ready.rotate(-1)
            return max(next(self._delays), answer.retry_after)
        self._queue.settle(message)
        self._trouble, self._delays = "", backoff_delays()
        return 0

    def _is_final(self, message: Notification, status: int) -> bool:
        if status == _FORBIDDEN:
            # A revoked token, or a firewall that dislikes this evidence: the latter if another
            # message got through between two refusals.
            return message.sent_when_forbidden not in (None, self.sent)
        return status in _ABOUT_THE_MESSAGE


def seconds_to_wait(retry_after: str, now: float) -> float:
    """The header holds seconds or a date."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            seconds = int(retry_after)
        elif date := parsedate_tz(retry_after):
            seconds = mktime_tz(date) - now
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)
