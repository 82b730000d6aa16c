"""Reads the logs of an evaluation, and keeps count of what could not be used."""

from collections.abc import Callable, Iterable, Iterator

from agentweir.base.text import count
from agentweir.events.model import Event, Outcome, Record
from agentweir.events.reader import RecordReader


class SessionLogs:
    """Yields each readable record with its events, once. ``warn`` is told of every problem."""

    def __init__(
        self, records: Iterable[Record], reader: RecordReader, warn: Callable[[str], None]
    ) -> None:
        self._records, self._reader, self._warn = records, reader, warn
        self.unread = 0
        """How many records were broken. Any of them could hold a leak."""

    def __iter__(self) -> Iterator[tuple[Record, list[Event]]]:
        unrecognised = without_session = 0
        for record in self._records:
            reading = self._reader.read(record)
            if reading.outcome is Outcome.BROKEN:
                self.unread += 1
                self._warn(f"{record.source}: unread: {reading.reason}")
                continue
            unrecognised += reading.outcome is Outcome.UNRECOGNISED
            without_session += sum(not event.session_id for event in reading.events)
            yield record, reading.events
        if unrecognised:
            records = count(unrecognised, "record")
            self._warn(f"warning: {records} in no known format, taken as tool output")
        if without_session:
            events = count(without_session, "event")
            self._warn(f"warning: {events} without a session, and so of no item")
