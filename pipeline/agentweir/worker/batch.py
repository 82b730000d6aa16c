"""The unit of work: records that are matched, stored and committed together."""

from __future__ import annotations

from dataclasses import dataclass, field

from agentweir.alerts.model import Alert
from agentweir.detect.across_events.model import Fact
from agentweir.detect.candidates.model import Candidate
from agentweir.detect.result import ScanResult
from agentweir.events.model import Outcome, Record
from agentweir.events.row import EventRow
from agentweir.store.traffic_counts import TrafficCounts
from agentweir.worker.memory.journal import Handover, Note

FULL_BATCH_HITS = 5_000
FULL_BATCH_FACTS = 20_000
FULL_BATCH_EVENTS = 40_000
FULL_BATCH_CANDIDATES = 1_000

Offsets = dict[tuple[str, int], int]
"""For each topic and partition, the next offset to read."""


@dataclass(slots=True)
class DeadLetter:
    record: Record
    reason: str


@dataclass(slots=True)
class Lease:
    """Tells the batches that were read before a rebalance that their partitions may have moved."""

    is_over: bool = False


# No generated repr: Faust and asyncio would put log text into their own messages.
@dataclass(slots=True, repr=False)
class Batch:
    """Records, and what detection found in them.

    The consumer fills the fields up to ``counts``, and detection those from there on.
    """

    records: list[Record] = field(default_factory=list)
    offsets: Offsets = field(default_factory=dict)
    first_offsets: Offsets = field(default_factory=dict)
    """Where its records begin."""
    lease: Lease = field(default_factory=Lease)
    handover: Handover | None = None
    """Comes with the first batch after a rebalance."""
    timestamps_ms: list[int] = field(default_factory=list)
    counts: TrafficCounts = field(default_factory=TrafficCounts)
    hits: list[Alert] = field(default_factory=list)
    records_with_hits: dict[str, Record] = field(default_factory=dict)
    """By source, in case the store refuses a hit."""
    dead_letters: list[DeadLetter] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    alert_of_fact: dict[str, str] = field(default_factory=dict)
    event_rows: list[EventRow] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    is_part: bool = False
    has_repeats: bool = False
    """The store had some of the hits already."""
    notes: list[Note] = field(default_factory=list)
    """What the records changed in the readers' memory."""
    absorbed: int = 0
    """How many later batches are delivered as part of it."""

    @property
    def fullness(self) -> float:
        """From 1 on, what was found in it should be delivered before more is scanned."""
        return (
            len(self.hits) / FULL_BATCH_HITS
            + len(self.facts) / FULL_BATCH_FACTS
            + len(self.event_rows) / FULL_BATCH_EVENTS
            + len(self.candidates) / FULL_BATCH_CANDIDATES
        )

    def add_result(self, record: Record, result: ScanResult) -> None:
        self.counts.add(record, result)
        if result.hits:
            self.hits += result.hits
            self.records_with_hits[record.source] = record
            self.alert_of_fact |= result.alert_of_fact
        self.facts += result.facts
        self.event_rows += result.event_rows
        self.candidates += result.candidates
        if result.outcome is Outcome.BROKEN:
            self.dead_letters.append(DeadLetter(record, result.reason))

    def can_absorb(self, later: Batch) -> bool:
        return (
            self.lease is later.lease
            and not (self.is_part or later.is_part)
            and self.counts.minute == later.counts.minute
            and self.fullness + later.fullness < 1
        )

    def absorb(self, later: Batch) -> None:
        """Takes over all that was found in the next batch, and its offsets. Both are scanned."""
        self.absorbed += 1
        self.offsets |= later.offsets
        self.first_offsets = later.first_offsets | self.first_offsets
        self.timestamps_ms += later.timestamps_ms
        self.counts.merge(later.counts)
        self.hits += later.hits
        self.records_with_hits |= later.records_with_hits
        self.dead_letters += later.dead_letters
        self.facts += later.facts
        self.alert_of_fact |= later.alert_of_fact
        self.event_rows += later.event_rows
        self.candidates += later.candidates
        self.notes += later.notes

    def split_off(self) -> Batch:
        """Moves what has been found so far to a batch of its own, which commits nothing."""
        part = Batch(
            is_part=True,
            lease=self.lease,
            hits=self.hits,
            records_with_hits=self.records_with_hits,
            facts=self.facts,
            alert_of_fact=self.alert_of_fact,
            event_rows=self.event_rows,
            candidates=self.candidates,
        )
        self.hits, self.records_with_hits, self.facts, self.alert_of_fact = [], {}, [], {}
        self.event_rows, self.candidates = [], []
        return part
