"""Keeps the token for SASL OAUTHBEARER fresh, for all Kafka clients of a process."""

import asyncio
import functools
import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from aiokafka import errors
from aiokafka.abc import AbstractTokenProvider

from agentweir.base.errors import AgentweirError

_RENEW_AFTER_SHARE = 0.75
# Bounds the time for which a revoked token locks the clients out.
_LONGEST_USE_SECONDS = 600
# aiokafka connects again ten times a second.
_PAUSE_SECONDS = 2


class TokenError(AgentweirError):
    """There is no token to be had. The message holds no secret."""


@dataclass(frozen=True, slots=True)
class BearerToken:
    value: str = field(repr=False)
    seconds: float
    """For how long it is good."""


class TokenSource(Protocol):
    def __hash__(self) -> int: ...

    def fetch(self) -> BearerToken:
        """Blocks. Raises TokenError."""


class _TokenCache:
    """Safe across threads, since Faust's consumer has an event loop of its own."""

    def __init__(self, source: TokenSource) -> None:
        self._source = source
        self._lock = threading.Lock()
        self._token = self._failure = ""
        self._renew_at = self._expires_at = -math.inf

    def get(self) -> str:
        with self._lock:
            # By the wall clock, which also runs while a laptop sleeps.
            now = time.time()
            if not 0 < self._renew_at - now <= _LONGEST_USE_SECONDS:
                self._renew(now)
            if self._failure and time.time() >= self._expires_at:
                raise TokenError(self._failure)
            return self._token

    def _renew(self, now: float) -> None:
        try:
            token = self._source.fetch()
        except TokenError as error:
            self._failure, self._renew_at = str(error), time.time() + _PAUSE_SECONDS
        else:
            self._token, self._failure, self._expires_at = token.value, "", now + token.seconds
            self._renew_at = now + min(token.seconds * _RENEW_AFTER_SHARE, _LONGEST_USE_SECONDS)


_shared_cache = functools.cache(_TokenCache)


async def current_token(source: TokenSource) -> str:
    """A token that has not expired. Raises TokenError."""
    return await asyncio.to_thread(_shared_cache(source).get)


class KafkaTokens(AbstractTokenProvider):  # type: ignore[misc]
    """Gives aiokafka a token for each new connection."""

    def __init__(self, source: TokenSource, extensions: Mapping[str, str]) -> None:
        self._source = source
        self._extensions = extensions

    async def token(self) -> str:
        try:
            return await current_token(self._source)
        except TokenError as error:
            # aiokafka waits this out as an outage. Any other error would end its tasks.
            raise errors.KafkaConnectionError(str(error)) from None

    def extensions(self) -> Mapping[str, str]:
        return self._extensions
