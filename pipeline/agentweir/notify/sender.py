"""What each type of route must provide: one attempt at delivering one notification."""

import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp
from yarl import URL

from agentweir.base.retry_after import seconds_to_wait
from agentweir.base.secret_files import SecretError
from agentweir.notify.config import Route
from agentweir.notify.notification import Notification


class Answer(NamedTuple):
    description: str
    """For the log, so without the URL."""
    status: int = 0
    """The HTTP status, or 0 if there was none."""
    retry_after: float = 0


class Sender(ABC):
    """Posts to a route's URL. The dispatcher does the pacing and the retries."""

    def __init__(self, route: Route, folder: Path) -> None:
        """``folder`` is where the route's files are."""
        self.route = route
        self.folder = folder

    @abstractmethod
    def request(self, notification: Notification) -> tuple[bytes, dict[str, str]]:
        """The body and the headers to post. It is called for each attempt."""

    def address(self) -> URL | None:
        """The route's URL as it is now, if it can be read."""
        with suppress(SecretError):
            return self.route.url.as_url(self.folder)
        return None

    async def send(self, session: aiohttp.ClientSession, notification: Notification) -> Answer:
        try:
            body, headers = self.request(notification)
            url = self.route.url.as_url(self.folder)
            async with session.post(url, data=body, headers=headers, allow_redirects=False) as got:
                wait = seconds_to_wait(got.headers.get("Retry-After", ""), time.time())
                return Answer(f"HTTP {got.status}", got.status, wait)
        except SecretError as error:
            return Answer(f"its URL or secret: {error}")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # The text of these can hold the URL.
            return Answer(type(error).__name__)
