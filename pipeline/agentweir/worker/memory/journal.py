"""Notes what each batch changes in the readers' memory, and puts a predecessor's memory back.

Names are kept. Streamed text is not, since it is log text: the journal keeps where the recent
fragments begin, and a successor reads them again.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from agentweir.events.continuity import uses_memory
from agentweir.events.memory import Memory, Slot
from agentweir.events.model import Record
from agentweir.events.reader import RecordReader

FRAGMENTS = "fragments"
"""The kind of the note that gives the offset of a stream's first recent fragment."""

REREAD_BYTES = 16 << 20
"""Fragments are recent until this much has been read after them."""


class Note(NamedTuple):
    """What one slot of one kind of memory held once its stream was read up to an offset."""

    kind: str
    slot: Slot
    text: str
    offset: int


@dataclass(slots=True, repr=False)
class Handover:
    """What readers knew at the committed offsets of a worker's new partitions."""

    offsets: dict[str, int]
    """By stream."""
    notes: list[Note] = field(default_factory=list)
    recent: list[Record] = field(default_factory=list)
    """The records from each stream's first recent fragment on."""


class _Mark(NamedTuple):
    """A stretch of one stream that holds fragments."""

    bytes_read: int
    offset: int


class MemoryJournal:
    """It notes nothing until the first handover. Use it on the thread that reads the records."""

    def __init__(self, reader: RecordReader) -> None:
        self._reader = reader
        self._offsets: dict[str, int] = {}
        self._bytes = 0
        self._marks: defaultdict[str, deque[_Mark]] = defaultdict(deque)
        self._noted: dict[str, str] = {}

    def take_over(self, handover: Handover) -> None:
        """Replaces the readers' memory, which may be ahead of the commit or behind it."""
        self._offsets = dict(handover.offsets)
        self._noted = {n.slot.stream: n.text for n in handover.notes if n.kind == FRAGMENTS}
        self._marks.clear()
        self._reader.memories.tails.start_anew({})
        self._restore(handover.notes)
        for record in handover.recent:
            self._bytes += len(record.data)
            if uses_memory(record):
                with suppress(Exception):  # Its first reading has reported any fault.
                    self._reader.read(record)
                self._mark_fragments({record.stream: int(record.source.rpartition("/")[2])})
        # Those records have left their names as they were earlier.
        self._restore(handover.notes)

    def notes_after(self, offsets: Mapping[str, int], size: int) -> list[Note]:
        """What has changed, now that ``size`` more bytes have been read, up to these offsets."""
        if not self._offsets:
            return []
        self._bytes += size
        self._mark_fragments(self._offsets)
        self._offsets |= offsets
        changes = [
            (kind, slot, text)
            for kind, memory in self._kept().items()
            for slot, text in memory.take_changes().items()
        ]
        for stream in self._offsets:
            if (start := self._first_recent(stream)) != self._noted.get(stream, ""):
                self._noted[stream] = start
                changes.append((FRAGMENTS, Slot(stream, "", ""), start))
        return [Note(kind, slot, text, self._offsets[slot.stream]) for kind, slot, text in changes]

    def _kept(self) -> dict[str, Memory]:
        """By the kind that their notes are stored under."""
        kept = self._reader.memories
        return {"names": kept.names, "servers": kept.servers, "happenings": kept.duplicates}

    def _restore(self, notes: list[Note]) -> None:
        for kind, memory in self._kept().items():
            memory.start_anew({note.slot: note.text for note in notes if note.kind == kind})

    def _mark_fragments(self, starts: Mapping[str, int]) -> None:
        changes = self._reader.memories.tails.take_changes()
        for stream in {slot.stream for slot, text in changes.items() if text}:
            self._marks[stream].append(_Mark(self._bytes, starts.get(stream, 0)))

    def _first_recent(self, stream: str) -> str:
        marks = self._marks[stream]
        while marks and self._bytes - marks[0].bytes_read > REREAD_BYTES:
            marks.popleft()
        return str(marks[0].offset) if marks else ""
