"""Scans a long run of records in batches, on one core or several, and keeps their order."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from agentweir.base.cores import usable_cores
from agentweir.detect.result import ScanResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record

SMALL_BATCH_BYTES = 1 << 20
"""Some 50 ms of work: enough for each stage to get up to speed, and too little to be waited for."""

_BATCHES_ALONE = 4
_MOST_USEFUL_JOBS = 4
"""The first process reads the records and keeps the state, and could not feed more."""
_COST_OF_A_RECORD = 100


def scan_all(
    scanner: Scanner, records: Iterable[Record], jobs: int | None = 1, *, is_live: bool = False
) -> Iterator[tuple[Record, ScanResult]]:
    """Each record with its result. ``jobs=0`` uses every core.

    ``jobs=None`` begins on one core, and takes more once the records turn out to be many. With
    ``is_live``, as for a pipe, it keeps to one, and a single job makes no record wait for the next.
    """
    alone = 0
    if jobs is None:
        alone, jobs = _BATCHES_ALONE, 1 if is_live else min(usable_cores(), _MOST_USEFUL_JOBS)
    jobs = jobs or usable_cores()
    waiting = batches(records, 0 if is_live and jobs == 1 else SMALL_BATCH_BYTES)
    if jobs > 1:
        yield from _scan_here(scanner, islice(waiting, alone))
        if first := next(waiting, None):
            from agentweir.scanning.pool import scan_in_pool  # Slow to import.

            waiting = chain([first], waiting)
            yield from scan_in_pool(scanner, waiting, jobs)
    yield from _scan_here(scanner, waiting)


def _scan_here(
    scanner: Scanner, waiting: Iterable[list[Record]]
) -> Iterator[tuple[Record, ScanResult]]:
    for batch in waiting:
        yield from zip(batch, scanner.scan_batch(batch), strict=True)


def batches(records: Iterable[Record], size_bytes: int) -> Iterator[list[Record]]:
    """The records in lists, each of which ends as soon as it reaches the size."""
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.data) + _COST_OF_A_RECORD
        if size >= size_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
