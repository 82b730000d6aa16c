"""Compares the stored alerts and events with those that the records in the topic must give."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Self

from ops.chaos import stories
from ops.chaos.events import RULES, alert_ids, identity_of
from ops.rig import Position, RigError, environment

AlertKey = tuple[str, str]
"""The ids of its rule and of the alert."""


@dataclass(frozen=True)
class Verdict:
    missing: int
    doubled: int
    """Every row beyond the expected ones: a copy under another id is a copy too."""

    @classmethod
    def of(cls, expected: Set[Hashable], stored: Iterable[Hashable]) -> Self:
        rows = Counter(stored)
        found = len(expected & rows.keys())
        return cls(missing=len(expected) - found, doubled=rows.total() - found)


def expected_ids(topic: str, records: Mapping[Position, bytes]) -> set[AlertKey]:
    """Those of single events are worked out here, and those of the stories by ``scan``."""
    expected: set[AlertKey] = set()
    told = []
    for (partition, offset), value in sorted(records.items()):
        if stories.PREFIX in value:
            told.append(value)
        else:
            expected.update(alert_ids(value, f"kafka:{topic}/{partition}/{offset}"))
    return expected | _scanned(told)


def first_sightings(topic: str, records: Mapping[Position, bytes]) -> set[str]:
    """The source of each event outside the stories. An event's copies share a partition."""
    sources: dict[bytes, str] = {}
    for (partition, offset), value in sorted(records.items()):
        if stories.PREFIX not in value:
            source = f"kafka:{topic}/{partition}/{offset}"
            sources.setdefault(identity_of(value, source), source)
    return {*sources.values()}


def _scanned(records: list[bytes]) -> set[AlertKey]:
    scan = [sys.executable, "-m", "agentweir", "scan", "-", "--format=json", f"--rules={RULES}"]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            scan, input=b"\n".join(records), env=environment(), cwd=folder, capture_output=True
        )
    if done.returncode != 1:
        raise RigError(f"scan found no alert in the stories:\n{done.stderr.decode()}")
    alerts = map(json.loads, done.stdout.splitlines())
    return {(alert["rule_id"], alert["alert_id"]) for alert in alerts}
