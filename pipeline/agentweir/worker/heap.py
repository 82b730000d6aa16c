"""Keeps a long-running process's memory close to what it is using."""

import asyncio
import ctypes
import gc
import platform

from agentweir.base.text_cache import clear_text_caches
from agentweir.detect.scanner import Scanner

# Options of glibc's allocator, by their numbers in malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_OPTIONS = {_M_TRIM_THRESHOLD: 8 << 20, _M_MMAP_THRESHOLD: 2 << 20, _M_ARENA_MAX: 1}
_TRIM_SECONDS = 5


def return_freed_memory() -> None:
    """Makes glibc give large blocks back to the system.

    By default it keeps the blocks that one large record needed, in a pool for each thread.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, value in _OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def make_room(scanner: Scanner) -> None:
    """Gives back the memory that earlier records have left in fragments."""
    clear_text_caches()
    gc.collect()
    scanner.reader.memories.repack()
    _trim()


async def keep_trimmed() -> None:
    """Gives back, for ever, the gaps that replaced states leave in the heap."""
    while True:
        await asyncio.sleep(_TRIM_SECONDS)
        _trim()


def _trim() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def freeze_heap() -> None:
    """Keeps the rules out of garbage collections, each of which would otherwise walk them all.

    What was frozen before is collected first, so that garbage does not pile up over many reloads.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()
