"""Passes records from a thread that reads to one that sends, and holds only a few of them."""

import threading
from collections import deque

from agentweir.events.model import Record

GROUP_BYTES = 512 << 10

_CAPACITY_BYTES = 2 * GROUP_BYTES
_COST_OF_A_RECORD = 100


class ReadAhead:
    def __init__(self) -> None:
        self._records: deque[Record] = deque()
        self._bytes = 0
        self._is_closed = False
        self._changed = threading.Condition()

    def put(self, record: Record) -> bool:
        """Adds a record, and then waits for room. False once it is closed."""
        with self._changed:
            self._records.append(record)
            self._bytes += _size(record)
            self._changed.wait_for(lambda: self._is_closed or self._bytes < _CAPACITY_BYTES)
            return not self._is_closed

    def take(self) -> list[Record] | None:
        """The oldest records that fit ``GROUP_BYTES``, or one larger. None after the last."""
        with self._changed:
            if self._is_closed and not self._records:
                return None
            group: list[Record] = []
            size = 0
            while self._records and (not group or size + _size(self._records[0]) <= GROUP_BYTES):
                group.append(self._records.popleft())
                size += _size(group[-1])
            self._bytes -= size
            self._changed.notify_all()
            return group

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()


def _size(record: Record) -> int:
    return len(record.data) + _COST_OF_A_RECORD
