"""Tries a call again after a temporary error, with waits that grow."""

import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import tenacity

T = TypeVar("T")

_FIRST_SECONDS = 0.2
_LONGEST_SECONDS = 10.0


def backoff_seconds(failures: int) -> float:
    """The wait after this many failures in a row. It doubles each time, up to ten seconds."""
    ceiling = min(_FIRST_SECONDS * (1 << min(failures - 1, 16)), _LONGEST_SECONDS)
    # Jitter keeps workers from returning to a recovering server all at once.
    return random.uniform(ceiling / 2, ceiling)


@dataclass(frozen=True, slots=True)
class Retry:
    """A policy for retrying. Any other error, and that of the last attempt, is raised as it is."""

    errors: type[Exception] | tuple[type[Exception], ...]
    only_if: Callable[[Any], bool] = lambda error: True
    attempts: int | None = None
    """None never gives up."""
    wait: Callable[[int], float] = backoff_seconds
    on_retry: Callable[[Any, float], object] = lambda error, seconds: None
    """Takes the error, and the seconds until the next attempt."""

    def call(self, function: Callable[[], T]) -> T:
        return tenacity.Retrying(**self._options())(function)

    async def call_async(self, function: Callable[[], Awaitable[T]]) -> T:
        # tenacity awaits only a coroutine function, and not what a lambda returns.
        async def attempt() -> T:
            return await function()

        return await tenacity.AsyncRetrying(**self._options())(attempt)

    def _options(self) -> dict[str, Any]:
        return {
            "retry": tenacity.retry_if_exception(
                lambda error: isinstance(error, self.errors) and self.only_if(error)
            ),
            "stop": tenacity.stop_after_attempt(self.attempts)
            if self.attempts
            else tenacity.stop_never,
            "wait": lambda state: self.wait(state.attempt_number),
            "before_sleep": lambda state: self.on_retry(
                state.outcome.exception(), state.upcoming_sleep
            ),
            "reraise": True,
        }
