"""Which rule sets the store shows to have run, minute by minute.

A worker records no stop, so a deployment alone proves nothing about later minutes. Only a minute
with scanned traffic or a stored hit counts.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from agentweir.store.deployments import RunningRules
from agentweir.store.traffic import ScannedTraffic

MINUTE = timedelta(minutes=1)


@dataclass(slots=True)
class Period:
    """Consecutive minutes with the same evidence."""

    start: datetime
    end: datetime
    deployed: frozenset[str]
    """Any of these may have scanned the traffic, which does not name its rule set."""
    with_hits: frozenset[str]
    records: int
    events: int

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // MINUTE

    def scanned_by(self, rulesets: Set[str]) -> bool:
        """Whether the traffic was surely scanned by one of these rule sets."""
        return bool(self.deployed) and self.deployed <= rulesets

    def shows(self, rulesets: Set[str]) -> bool:
        """Whether it is evidence that one of these rule sets ran: by its traffic or by a hit."""
        return self.scanned_by(rulesets) or not self.with_hits.isdisjoint(rulesets)


class FileScan(NamedTuple):
    """One minute of ``scan --store``."""

    traffic: ScannedTraffic = ScannedTraffic()
    rulesets: frozenset[str] = frozenset()
    """Those that may have scanned it. There is none if the store no longer shows which."""


def file_scans(
    traffic: Mapping[datetime, ScannedTraffic], loaded: Mapping[str, datetime]
) -> dict[datetime, FileScan]:
    """Credits the traffic from files to the rule sets that were loaded as each scan began."""
    loads = defaultdict(set)
    for ruleset, time in loaded.items():
        loads[time.replace(second=0, microsecond=0)].add(ruleset)
    scans: dict[datetime, FileScan] = {}
    for minute in sorted(traffic):
        before = scans.get(minute - MINUTE, FileScan()).rulesets
        scans[minute] = FileScan(traffic[minute], before | loads[minute - MINUTE] | loads[minute])
    return scans


def periods_of(
    traffic: Mapping[datetime, ScannedTraffic],
    hits: Mapping[datetime, frozenset[str]],
    changes: Sequence[RunningRules],
    scans: Mapping[datetime, FileScan],
) -> list[Period]:
    """Joins the minutes with evidence into periods. ``changes`` are all there are, oldest first."""
    minutes = sorted(traffic.keys() | hits.keys() | scans.keys())
    ever_deployed = {change.running for change in changes}
    periods: list[Period] = []
    for minute, running in zip(minutes, _running(minutes, changes), strict=True):
        with_hits = hits.get(minute, frozenset())
        # A hit gives away a worker that is still on other rules.
        deployed = running | (with_hits & ever_deployed) if minute in traffic else frozenset()
        records, events = traffic.get(minute, ScannedTraffic())
        # Files that unknown rules scanned must not be credited to the workers' rules.
        if (scan := scans.get(minute)) and (scan.rulesets or minute not in traffic):
            deployed |= scan.rulesets
            records, events = records + scan.traffic.records, events + scan.traffic.events
        if len(deployed) == 1 and with_hits == deployed:
            # These hits add nothing, and would cut the period at every alert.
            with_hits = frozenset()
        last = periods[-1] if periods else None
        if last and (last.end, last.deployed, last.with_hits) == (minute, deployed, with_hits):
            last.end += MINUTE
            last.records += records
            last.events += events
        else:
            periods.append(Period(minute, minute + MINUTE, deployed, with_hits, records, events))
    return periods


def _running(
    minutes: Sequence[datetime], changes: Sequence[RunningRules]
) -> Iterator[frozenset[str]]:
    """The rule sets in each minute: the latest deployed, and each worker's that deploys again."""
    remaining: dict[str, int] = defaultdict(int)
    for change in changes:
        remaining[change.worker] += 1
    alive: dict[str, str] = {}
    current: frozenset[str] = frozenset()
    upcoming = list(reversed(changes))
    for minute in minutes:
        during = current
        while upcoming and upcoming[-1].time < minute + MINUTE:
            time, worker, running = upcoming.pop()
            remaining[worker] -= 1
            alive[worker] = running
            current = frozenset(alive.values()) - {""}
            if not remaining[worker]:
                del alive[worker]
            during = current if time <= minute else during | current
        yield during


def gaps_between(
    periods: Sequence[Period], since: datetime, until: datetime
) -> list[tuple[datetime, datetime]]:
    """The start and end of each stretch that no period covers."""
    starts = [since, *(period.end for period in periods)]
    ends = [*(period.start for period in periods), until]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
