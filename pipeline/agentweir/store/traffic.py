"""Counts of what was read, which tell "no alerts" from "no logs"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from agentweir.store.connection import Connection
from agentweir.store.time_range import SlotCount, TimeRange, slot_of, within

LOST = "lost"
"""The outcome of offsets that Kafka removed before they were read."""

FILES = "(files)"
"""What stands for the topic of records that were read from files. No topic can have this name."""


@dataclass(slots=True, kw_only=True)
class TrafficRow:
    """The counts of one batch for one minute and topic. Storing it twice changes no total."""

    minute: datetime
    batch_id: int
    topic: str
    log_format: str = ""
    outcome: str = ""
    records: int = 0
    events: int = 0
    bytes: int = 0
    exception: str = ""
    hits: int = 0
    """Those that ``exception`` suppressed."""
    guessed_keys: dict[str, int] = field(default_factory=dict)
    """How many texts had their role guessed, by the key that they were found under."""


class ScannedTraffic(NamedTuple):
    """How many records were scanned, and how many events they held."""

    records: int = 0
    events: int = 0


def add_traffic(connection: Connection, rows: Sequence[TrafficRow]) -> None:
    connection.insert("traffic_counts", rows)


def outcomes_over_time(connection: Connection, period: TimeRange, step: int) -> list[SlotCount]:
    """How many records had each outcome in each step of so many seconds."""
    sql = f"""
        SELECT {slot_of("minute")} AS slot, outcome AS series, sum(records) AS total
        FROM traffic WHERE {within("minute")} GROUP BY slot, series
        """
    return [SlotCount(**row) for row in connection.select(sql, period._asdict() | {"step": step})]


def records_by_outcome(connection: Connection, period: TimeRange) -> dict[str, int]:
    sql = f"""
        SELECT outcome, sum(records) AS total FROM traffic WHERE {within("minute")} GROUP BY outcome
        """
    return {row["outcome"]: row["total"] for row in connection.select(sql, period._asdict())}


def scanned_by_minute(
    connection: Connection, period: TimeRange, *, from_files: bool
) -> dict[datetime, ScannedTraffic]:
    """What was scanned in each minute, from topics or from files. Idle minutes are left out."""
    sql = f"""
        SELECT minute, sum(records) AS r, sum(events) AS e FROM traffic
        WHERE outcome = 'scanned' AND {within("minute")}
            AND topic {"=" if from_files else "!="} {{files:String}}
        GROUP BY minute HAVING r > 0
        """
    rows = connection.select(sql, period._asdict() | {"files": FILES})
    return {row["minute"]: ScannedTraffic(row["r"], row["e"]) for row in rows}


def count_suppressed(connection: Connection, period: TimeRange) -> int:
    """How many hits the exceptions suppressed."""
    sql = f"SELECT sum(hits) FROM suppressed_hits WHERE {within('minute')}"
    return int(connection.value(sql, period._asdict()))
