"""A run over files or a time range, in one process that also keeps the state that spans events."""

import math
from collections import Counter
from collections.abc import Sequence

from agentweir.detect.across_events.model import Fact
from agentweir.detect.across_events.open_states import OpenStates
from agentweir.detect.across_events.shard import Shard
from agentweir.detect.across_events.updater import TableUpdater
from agentweir.detect.result import ScanResult, StateResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.events.reader import Reading

_OPEN_BYTES = 32 << 20
_PACKED_BYTES = 64 << 20
_SECONDS_A_FACT = 2**-10
_FACTS_AT_ONCE = 1_000
_PAUSE_SECONDS = 60


class ScanRun:
    """Keeps every group in one shard. Nothing expires, and missing spans are judged at the end."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self._updater = TableUpdater(scanner.engine, most_bytes=_PACKED_BYTES)
        self._states = OpenStates(Shard())
        self._clock = 0.0
        """Counts facts, so that the same logs always lose the same groups."""
        self._losses: Counter[str] = Counter()

    def scan(self, record: Record, reading: Reading | None = None) -> ScanResult:
        return self.complete(self.scanner.scan(record, reading))

    def complete(self, result: ScanResult) -> ScanResult:
        """Adds to a record's result what its facts set off. Call it in the order of the records."""
        if result.facts:
            found = self.add_facts(result.facts)
            result.hits += found.hits
            result.suppressed += found.suppressed
            for fault in found.faults:
                result.add_fault(fault)
            if found.losses:
                self._losses.update(found.losses)
        return result

    def add_facts(self, facts: Sequence[Fact]) -> StateResult:
        found = StateResult()
        for start in range(0, len(facts), _FACTS_AT_ONCE):
            part = facts[start : start + _FACTS_AT_ONCE]
            self._clock += len(part) * _SECONDS_A_FACT
            self._updater.absorb(self._states, part, self._clock, found)
            if self._states.bytes > _OPEN_BYTES:
                self._settle(self._clock, found, is_whole=False)
                self._save(found)
        return found

    def hurry(self) -> StateResult:
        """The alerts that wait for late records, for when the input pauses."""
        found = StateResult()
        self._settle(self._clock + _PAUSE_SECONDS, found, is_whole=False)
        return found

    def finish(self, *, is_whole: bool = True) -> StateResult:
        """The hits that waited for the end, and the losses of the whole run.

        Only if the records were the whole of their time can a span be said to be missing.
        """
        found = StateResult(losses=self._losses)
        self._settle(math.inf, found, is_whole=is_whole)
        return found

    def _settle(self, until: float, found: StateResult, *, is_whole: bool) -> None:
        for group in self._states.due_by(until):
            if is_whole or not self.scanner.engine.fires_for_the_missing(group):
                if self._states.bytes > _OPEN_BYTES and group not in self._states.groups:
                    self._save(found)
                self._updater.settle(self._states, group, until, found)

    def _save(self, found: StateResult) -> None:
        shard = self._states.shard
        shard.update(self._updater.changes(self._states, found))
        shard.update(self._updater.evicted({0: shard}, found).get(0, {}))
        self._states.note_saved()
