"""Scans batches of records in several processes, and keeps their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from agentweir.detect.result import ScanResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.events.reader import Reading

_BATCHES_PER_JOB = 2

_inherited: list[Scanner] = []


def scan_in_pool(
    scanner: Scanner, batches: Iterable[list[Record]], jobs: int
) -> Iterator[tuple[Record, ScanResult]]:
    """It takes no batch if this system cannot make a pool, as where /dev/shm is missing."""
    pending: deque[tuple[list[Record], Future[list[ScanResult]]]] = deque()

    def finished(leave: int) -> Iterator[tuple[Record, ScanResult]]:
        while len(pending) > leave:
            batch, results = pending.popleft()
            yield from zip(batch, results.result(), strict=True)

    try:
        # Forked children share the compiled rules instead of loading them again.
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _begin, (scanner,))
    except (OSError, NotImplementedError):
        return
    with pool:
        for batch in batches:
            # One reader takes every record, since a response needs its request.
            readings = [*map(scanner.try_reading, batch)]
            pending.append((batch, pool.submit(_scan_batch, batch, readings)))
            yield from finished(leave=jobs * _BATCHES_PER_JOB)
        yield from finished(leave=0)


def follow_parent() -> None:
    """Has a child process leave Ctrl-C to its parent, and end when that does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _begin(scanner: Scanner) -> None:
    follow_parent()
    _inherited.append(scanner)


def _end_with_parent() -> None:
    """The child of a killed process would wait for work for ever, and hold its output open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _scan_batch(batch: list[Record], readings: list[Reading | None]) -> list[ScanResult]:
    return _inherited[0].scan_batch(batch, readings)
