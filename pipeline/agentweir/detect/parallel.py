"""Scans records on several cores, with results in the order of the records."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from agentweir.detect.scanner import Scanner, ScanResult
from agentweir.events.model import Record
from agentweir.events.reader import Reading

_BATCH_BYTES = 1 << 19
_BATCHES_PER_JOB = 3

_inherited: list[Scanner] = []


def scan_all(
    scanner: Scanner, records: Iterable[Record], jobs: int = 1
) -> Iterator[tuple[Record, ScanResult]]:
    """``jobs=0`` uses every core."""
    jobs = jobs or _cores()
    if jobs == 1:
        return ((record, scanner.scan(record)) for record in records)
    return _scan_in_pool(scanner, records, jobs)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _scan_in_pool(
    scanner: Scanner, records: Iterable[Record], jobs: int
) -> Iterator[tuple[Record, ScanResult]]:
    pending: deque[tuple[list[Record], Future[list[ScanResult]]]] = deque()

    def finished(leave: int) -> Iterator[tuple[Record, ScanResult]]:
        while len(pending) > leave:
            batch, results = pending.popleft()
            yield from zip(batch, results.result(), strict=True)

    # Forked children share the compiled rules instead of loading them again.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _adopt, (scanner,)) as pool:
        for batch in _batches(records):
            pending.append((batch, pool.submit(_scan_batch, batch, _read_early(scanner, batch))))
            yield from finished(leave=jobs * _BATCHES_PER_JOB)
        yield from finished(leave=0)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.data) + 100
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _adopt(scanner: Scanner) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _inherited.append(scanner)


def _read_early(scanner: Scanner, batch: list[Record]) -> list[Reading | None]:
    """A response must meet the reader that saw its request, whichever process then matches it."""
    reader = scanner.reader
    return [reader.read(record) if reader.uses_memory(record) else None for record in batch]


def _scan_batch(batch: list[Record], readings: list[Reading | None]) -> list[ScanResult]:
    return list(map(_inherited[0].scan, batch, readings))
