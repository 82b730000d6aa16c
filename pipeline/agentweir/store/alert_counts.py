"""Counts the alerts that match a filter: over time, and by rule, session, agent or framework."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from agentweir.store.alerts import AlertFilter, selection
from agentweir.store.connection import Connection
from agentweir.store.frameworks import framework_column
from agentweir.store.time_range import SlotCount, TimeRange, slot_of, within

GroupKey = Literal["rule_id", "session_id"]


class AlertGroup(NamedTuple):
    """The alerts of one rule, one session, or both. A key that was not grouped by is None."""

    title: str
    worst: str
    """The highest severity among them."""
    total: int
    earliest: datetime
    latest: datetime
    rule_id: str | None = None
    session_id: str | None = None


class RankedName(NamedTuple):
    """A rule, agent or tool, and how many alerts it has. Only a rule has a title and a severity."""

    name: str
    total: int
    title: str = ""
    worst: str = ""


class MappedCount(NamedTuple):
    """The alerts of one rule and severity that cite the same entries of a framework."""

    ids: list[str]
    rule_id: str
    severity: str
    title: str
    total: int


def groups(
    connection: Connection, wanted: AlertFilter, by: Sequence[GroupKey], limit: int, skip: int = 0
) -> list[AlertGroup]:
    """Groups of alerts: the most severe first, and among those the largest."""
    chosen, parameters = selection(wanted)
    keys = ", ".join(by)
    sql = f"""
        SELECT {keys}, any(title) AS title, max(severity) AS worst, count() AS total,
            min(detected_at) AS earliest, max(detected_at) AS latest
        FROM {chosen} GROUP BY {keys} ORDER BY worst DESC, total DESC, {keys}
        LIMIT {limit:d} OFFSET {skip:d}
        """
    return [AlertGroup(**row) for row in connection.select(sql, parameters)]


def severities_over_time(connection: Connection, wanted: AlertFilter, step: int) -> list[SlotCount]:
    """How many alerts of each severity were detected in each step of so many seconds."""
    chosen, parameters = selection(wanted)
    sql = f"""
        SELECT {slot_of("detected_at")} AS slot, severity AS series, count() AS total
        FROM {chosen} GROUP BY slot, series
        """
    return [SlotCount(**row) for row in connection.select(sql, parameters | {"step": step})]


def top_rules(connection: Connection, wanted: AlertFilter, limit: int) -> list[RankedName]:
    """The rules with the most alerts."""
    chosen, parameters = selection(wanted)
    sql = f"""
        SELECT rule_id AS name, any(title) AS title, max(severity) AS worst, count() AS total
        FROM {chosen} GROUP BY name ORDER BY total DESC, name LIMIT {limit:d}
        """
    return [RankedName(**row) for row in connection.select(sql, parameters)]


def top_names(
    connection: Connection, wanted: AlertFilter, of: Literal["agent_id", "tool_name"], limit: int
) -> list[RankedName]:
    """The agents or tools with the most alerts."""
    chosen, parameters = selection(wanted)
    sql = f"""
        SELECT {of} AS name, count() AS total FROM {chosen} AND name != ''
        GROUP BY name ORDER BY total DESC, name LIMIT {limit:d}
        """
    return [RankedName(**row) for row in connection.select(sql, parameters)]


def by_mappings(connection: Connection, wanted: AlertFilter, framework: str) -> list[MappedCount]:
    """How many alerts map to a framework, by ids, rule and severity. The most severe come first."""
    chosen, parameters = selection(wanted)
    sql = f"""
        SELECT {framework_column(framework)} AS ids, rule_id, severity,
            any(title) AS title, count() AS total
        FROM {chosen} AND notEmpty(ids) GROUP BY ids, rule_id, severity ORDER BY severity DESC
        """
    return [MappedCount(**row) for row in connection.select(sql, parameters)]


def rulesets_by_minute(connection: Connection, period: TimeRange) -> dict[datetime, frozenset[str]]:
    """For each minute with a hit of any status, the rule sets that had one."""
    sql = f"""
        SELECT toStartOfMinute(detected_at) AS minute, groupUniqArray(ruleset) AS rulesets
        FROM hits WHERE {within("detected_at")} AND row_id NOT IN (SELECT row_id FROM superseded)
        GROUP BY minute
        """
    rows = connection.select(sql, period._asdict())
    return {row["minute"]: frozenset(row["rulesets"]) for row in rows}
