"""Scans a long run of records in batches, on one core or several, and keeps their order."""

from collections.abc import Iterable, Iterator

from agentweir.base.cores import usable_cores
from agentweir.detect.result import ScanResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record

SMALL_BATCH_BYTES = 256 << 10
"""Some 20 ms of work: enough for each stage to get up to speed, and too little to be waited for."""

_POOL_BATCH_BYTES = 512 << 10
_COST_OF_A_RECORD = 100


def scan_all(
    scanner: Scanner, records: Iterable[Record], jobs: int = 1, *, is_live: bool = False
) -> Iterator[tuple[Record, ScanResult]]:
    """Each record with its result. ``jobs=0`` uses every core.

    With ``is_live``, as for a pipe, a single job makes no record wait for the next.
    """
    jobs = jobs or usable_cores()
    if jobs > 1:
        from agentweir.scanning.pool import scan_in_pool  # Slow to import.

        yield from scan_in_pool(scanner, batches(records, _POOL_BATCH_BYTES), jobs)
        return
    for batch in batches(records, 0 if is_live else SMALL_BATCH_BYTES):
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
