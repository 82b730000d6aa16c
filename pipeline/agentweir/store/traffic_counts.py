"""What one batch held, for the tally and the traffic table."""

from __future__ import annotations

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from agentweir.counts.guessed_keys import GuessedKeyCounts
from agentweir.counts.tally import Tally
from agentweir.detect.result import ScanResult
from agentweir.detect.suppression import Suppressed
from agentweir.events.model import Outcome, Record
from agentweir.store.counted_records import Counting
from agentweir.store.traffic import FILES, LOST, TrafficRow


@dataclass(slots=True)
class _Sums:
    records: int = 0
    events: int = 0
    bytes: int = 0
    with_session: int = 0
    without_session: int = 0
    guessed: GuessedKeyCounts = field(default_factory=GuessedKeyCounts)

    def merge(self, other: _Sums) -> None:
        self.records += other.records
        self.events += other.events
        self.bytes += other.bytes
        self.with_session += other.with_session
        self.without_session += other.without_session
        self.guessed.merge(other.guessed.texts)


class TrafficCounts:
    def __init__(self, began: datetime | None = None) -> None:
        self.lost_by_topic: Counter[str] = Counter()
        self._sums: defaultdict[tuple[str, str, str, Outcome], _Sums] = defaultdict(_Sums)
        self._suppressed: Counter[tuple[str, str]] = Counter()
        self._suspicions: Counter[str] = Counter()
        self._began = began or datetime.now(UTC)

    def begin(self) -> None:
        """Notes that matching begins.

        Counts go under the minute of matching, as alerts do, however late they are stored.
        """
        self._began = datetime.now(UTC)

    def add(self, record: Record, result: ScanResult) -> None:
        sums = self._sums[
            result.ruleset, topic_of(record.stream), result.log_format, result.outcome
        ]
        sums.records += 1
        sums.events += result.events
        sums.bytes += len(record.data)
        sums.with_session += result.with_session
        sums.without_session += result.without_session
        if result.guessed_keys:
            sums.guessed.add(result.guessed_keys)
        for suspected_by in result.suspicions:
            self._suspicions[suspected_by] += 1
        if result.suppressed:
            self.add_suppressed(topic_of(record.stream), result.suppressed)

    def merge(self, other: TrafficCounts) -> None:
        for key, sums in other._sums.items():
            self._sums[key].merge(sums)
        self.lost_by_topic.update(other.lost_by_topic)
        self._suppressed.update(other._suppressed)
        self._suspicions.update(other._suspicions)

    @property
    def minute(self) -> datetime:
        return self._began.replace(second=0, microsecond=0)

    @property
    def counting(self) -> Counting:
        """When its records were scanned, and by which rule set if it was only one."""
        rulesets = {ruleset for ruleset, *_ in self._sums}
        return Counting(self.minute, rulesets.pop() if len(rulesets) == 1 else "")

    @property
    def bytes(self) -> int:
        return sum(sums.bytes for sums in self._sums.values())

    def add_suppressed(self, topic: str, suppressed: Iterable[Suppressed]) -> None:
        self._suppressed.update((topic, exception) for exception, _ in suppressed)

    def add_to(self, tally: Tally) -> None:
        for (_, _, log_format, outcome), sums in self._sums.items():
            tally.records[log_format, outcome] += sums.records
            tally.events += sums.events
            tally.bytes += sums.bytes
            tally.add_sessions(log_format, sums.with_session, sums.without_session)
            if sums.guessed.texts:
                tally.guessed[log_format].merge(sums.guessed.texts)
        for (_, exception), hits in self._suppressed.items():
            tally.suppressed[exception] += hits
        tally.suspicions.update(self._suspicions)

    def rows(self) -> list[TrafficRow]:
        """The counts as rows of the traffic table.

        Each call draws a new id, so a retry must send the same rows.
        """
        batch_id = secrets.randbits(63)
        new_row = partial(TrafficRow, minute=self.minute, batch_id=batch_id)
        # The table's key lacks the rule set, so rows that differ only in that need different ids.
        rulesets = sorted({ruleset for ruleset, *_ in self._sums})
        read = [
            new_row(
                batch_id=batch_id + rulesets.index(ruleset),
                ruleset=ruleset,
                topic=topic,
                log_format=log_format,
                outcome=outcome,
                records=sums.records,
                events=sums.events,
                bytes=sums.bytes,
                without_session=sums.without_session,
                guessed_keys=dict(sums.guessed.texts),
            )
            for (ruleset, topic, log_format, outcome), sums in self._sums.items()
        ]
        suppressed = [
            new_row(topic=topic, exception=exception, hits=hits)
            for (topic, exception), hits in self._suppressed.items()
        ]
        lost = [new_row(topic=t, outcome=LOST, records=n) for t, n in self.lost_by_topic.items()]
        return [*read, *suppressed, *lost]


def topic_of(stream: str) -> str:
    is_topic = stream.startswith("kafka:")
    return stream.removeprefix("kafka:").rpartition("/")[0] if is_topic else FILES
