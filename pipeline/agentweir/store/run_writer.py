"""Stores the events and the traffic of a run over files, or over past records of the topics."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from agentweir.detect.result import ScanResult, StateResult
from agentweir.events.model import Record
from agentweir.events.row import EventRow
from agentweir.store.counted_records import CountedRange
from agentweir.store.store import Store
from agentweir.store.traffic_counts import TrafficCounts, topic_of

_MOST_RECORDS = 10_000
_MOST_EVENTS = 20_000
_MOST_BYTES = 32 << 20


class RunWriter:
    """Counts only the records that no worker and no earlier run has counted."""

    def __init__(self, store: Store, report: Callable[[str, str], None]) -> None:
        """``report`` takes the source of an event that the store refuses, and the reason."""
        self._store = store
        self._report = report
        self._counted_until = store.counted_by_earlier_releases()
        self._events: list[EventRow] = []
        self._records: dict[CountedRange, tuple[Record, ScanResult]] = {}
        self._bytes = 0
        self._last_topic = ""
        """Of the latest record that this run has counted."""

    @property
    def is_full(self) -> bool:
        return (
            len(self._records) >= _MOST_RECORDS
            or len(self._events) >= _MOST_EVENTS
            or self._bytes >= _MOST_BYTES
        )

    def add(self, record: Record, result: ScanResult) -> None:
        self._events += result.event_rows
        self._bytes += len(record.data)
        until = self._counted_until.get(topic_of(record.stream))
        if not (until and record.timestamp_ms and record.timestamp_ms < until * 1000):
            counts_only = replace(result, hits=[], facts=[], event_rows=[], judgements=())
            self._records[CountedRange.of(record)] = record, counts_only

    def flush(self) -> None:
        events, records = self._events, self._records
        self._events, self._records, self._bytes = [], {}, 0
        for source, reason in self._store.add_events(events):
            self._report(source, f"the store refuses its event: {reason}")
        counted = self._store.already_counted([*records]) if records else set()
        new = {where: found for where, found in records.items() if where not in counted}
        counts = TrafficCounts()
        for record, result in new.values():
            counts.add(record, result)
            self._last_topic = topic_of(record.stream)
        self._store.add_traffic(counts.rows())
        self._store.add_counted([*new])

    def finish(self, last: StateResult) -> None:
        """Stores what is left. ``last`` is what the rules that span events found at the end."""
        self.flush()
        if last.suppressed and self._last_topic:
            counts = TrafficCounts()
            counts.add_suppressed(self._last_topic, last.suppressed)
            self._store.add_traffic(counts.rows())
