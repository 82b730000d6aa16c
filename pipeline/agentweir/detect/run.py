"""A run over files or a time range, in one process that also keeps the state that spans events."""

from __future__ import annotations

from collections import Counter

from agentweir.detect.across_events.memory import MemoryState
from agentweir.detect.result import ScanResult, StateResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.events.reader import Reading


class ScanRun:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.state = MemoryState(scanner.engine)
        self._losses: Counter[str] = Counter()

    def scan(self, record: Record, reading: Reading | None = None) -> ScanResult:
        return self.complete(self.scanner.scan(record, reading))

    def complete(self, result: ScanResult) -> ScanResult:
        """Adds to a record's result what its facts set off. Call it in the order of the records."""
        if result.facts:
            found = self.state.add(result.facts)
            result.hits += found.hits
            result.suppressed += found.suppressed
            for fault in found.faults:
                result.add_fault(fault)
            if found.losses:
                self._losses += found.losses
        return result

    def finish(self, *, is_whole: bool = True) -> StateResult:
        """The hits for spans that never came, and the losses of the whole run.

        Only if the records were the whole of their time can a span be said to be missing.
        """
        found = self.state.finish() if is_whole else StateResult()
        found.losses = self._losses
        return found
