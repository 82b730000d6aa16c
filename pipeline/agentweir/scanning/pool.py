"""Scans batches of records in several processes, and keeps their order."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress

from agentweir.detect.result import ScanResult
from agentweir.detect.scanner import Scanner
from agentweir.events.continuity import uses_memory
from agentweir.events.model import Record
from agentweir.events.reader import Reading

_BATCHES_PER_JOB = 3

_inherited: list[Scanner] = []


def scan_in_pool(
    scanner: Scanner, batches: Iterable[list[Record]], jobs: int
) -> Iterator[tuple[Record, ScanResult]]:
    pending: deque[tuple[list[Record], Future[list[ScanResult]]]] = deque()

    def finished(leave: int) -> Iterator[tuple[Record, ScanResult]]:
        while len(pending) > leave:
            batch, results = pending.popleft()
            yield from zip(batch, results.result(), strict=True)

    # Forked children share the compiled rules instead of loading them again.
    with ProcessPoolExecutor(
        jobs, multiprocessing.get_context("fork"), _init_child, (scanner,)
    ) as pool:
        for batch in batches:
            readings = [_read_early(scanner, record) for record in batch]
            pending.append((batch, pool.submit(_scan_batch, batch, readings)))
            yield from finished(leave=jobs * _BATCHES_PER_JOB)
        yield from finished(leave=0)


def _init_child(scanner: Scanner) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _inherited.append(scanner)


def _read_early(scanner: Scanner, record: Record) -> Reading | None:
    """Reads here a record that needs those before it, as a response needs its request."""
    if uses_memory(record):
        # After a fault the child reads the record again, and reports it.
        with suppress(Exception):
            return scanner.reader.read(record)
    return None


def _scan_batch(batch: list[Record], readings: list[Reading | None]) -> list[ScanResult]:
    return _inherited[0].scan_batch(batch, readings)
