"""Parses bodies beside the event loop, one at a time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# One, because a parsed body takes many times its size, which the budget does not count.
_THREAD = ThreadPoolExecutor(1)


async def in_parsing_thread(function: Callable[[], T]) -> T:
    return await asyncio.wrap_future(_THREAD.submit(function))
