"""Which rule sets have scanned which records, so that no record is counted twice."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from agentweir.base.digest_key import DigestKey
from agentweir.base.text import utf8, well_formed
from agentweir.events.model import Record, is_offset
from agentweir.store.connection import Connection

_FIRST_MIGRATION = 8
"""Earlier releases counted traffic, and did not note whose."""


class Counting(NamedTuple):
    """The minute and the rule set that records were counted under. An empty one is unknown."""

    minute: datetime
    ruleset: str


class CountedRange(NamedTuple):
    """Offsets of a partition, or one record of a file."""

    stream: str
    first_position: int
    last_position: int
    digest: int = 0
    """Of a file's record, whose line may later hold another."""

    @classmethod
    def of(cls, record: Record) -> CountedRange:
        where = record.source[len(record.stream) + 1 :]
        position, digest = int(where.partition("#")[0]), 0
        if not is_offset(record.source):
            digest = int.from_bytes(sha256(utf8(f"{where} ") + record.data).digest()[:8])
        return cls(well_formed(record.stream), position, position, digest)

    def keyed(self, key: DigestKey) -> CountedRange:
        """The form in which it is stored."""
        return self._replace(digest=key.keyed_number(self.digest)) if self.digest else self


def add_counted(
    connection: Connection, ranges: Iterable[CountedRange], counting: Counting | None = None
) -> None:
    """Notes records as counted. Offsets that follow each other share a row."""
    joined: list[CountedRange] = []
    for one in sorted(ranges):
        last = joined[-1] if joined and not one.digest else None
        if last and (last.stream, last.last_position + 1) == (one.stream, one.first_position):
            joined[-1] = last._replace(last_position=one.last_position)
        else:
            joined.append(one)
    counting = counting or Counting(datetime.now(UTC).replace(second=0, microsecond=0), "")
    columns = (*Counting._fields, *CountedRange._fields)
    connection.insert_values("counted_records", columns, ((*counting, *one) for one in joined))


def earlier_countings(
    connection: Connection, records: Sequence[CountedRange], keys: Sequence[DigestKey]
) -> dict[CountedRange, set[Counting]]:
    """For each of these single records, how earlier runs and workers have counted it."""
    positions = defaultdict(list)
    for record in records:
        positions[record.stream].append(record.first_position)
    sql = """
        WITH indexOf(%(streams)s, stream) AS own
        SELECT DISTINCT minute, ruleset, stream, first_position, last_position, digest
        FROM counted_records
        WHERE stream IN %(streams)s AND last_position >= %(first)s AND first_position <= %(last)s
            AND last_position >= %(firsts)s[own] AND first_position <= %(lasts)s[own]
        """
    firsts, lasts = [*map(min, positions.values())], [*map(max, positions.values())]
    bounds = {"firsts": firsts, "lasts": lasts, "first": min(firsts), "last": max(lasts)}
    found: dict[CountedRange, set[Counting]] = {record: set() for record in records}
    rows = connection.select(sql, {"streams": [*positions], **bounds})
    as_stored = {one.keyed(key): one for one in records for key in keys} if rows else {}
    ordered = sorted(record for record in records if not record.digest)
    places = [record[:2] for record in ordered]
    for row in rows:
        counting = Counting(row.pop("minute"), row.pop("ruleset"))
        stream, first, last, digest = stored = CountedRange(**row)
        if digest:
            covered = [as_stored[stored]] if stored in as_stored else []
        else:
            start, end = bisect_left(places, (stream, first)), bisect_right(places, (stream, last))
            covered = ordered[start:end]
        for record in covered:
            found[record].add(counting)
    return found


def counted_by_earlier_releases(connection: Connection) -> dict[str, float]:
    """For each topic that workers read before the upgrade, when they last did, in seconds."""
    sql = f"""
        WITH (SELECT min(applied_at) FROM schema_migrations WHERE version = {_FIRST_MIGRATION})
            AS upgrade
        SELECT topic, toUnixTimestamp(max(minute)) + 60 AS until FROM traffic_counts
        WHERE minute < toStartOfMinute(upgrade) GROUP BY topic
        """
    return {row["topic"]: row["until"] for row in connection.select(sql)}
