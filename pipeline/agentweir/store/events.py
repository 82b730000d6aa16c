"""Writes events so that each counts once.

The view ``events`` folds the copies that have the same day and session, such as those of a batch
that is read twice. A conversation can be sent again on another day, so the events that may recur
are also looked up first. To look up every event, as we do hits, would cost too much.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import asdict, astuple, replace

from agentweir.base.digest_key import Keyring
from agentweir.events.row import ALERTED, FAILED, WHOLE, EventRow
from agentweir.store.connection import Connection, Row, chunks
from agentweir.store.digest_keys import other_keys_in_use
from agentweir.store.refusals import add_or_refuse

_COLUMNS = EventRow.__struct_fields__[:-1]
_WHEN = ("timestamp", "session_id")
_WHERE = ("source", "text_path", "record_digest", "place")
_IDS_PER_LOOKUP = 50_000
_PROBE_IDENTITY = (1 << 64) - 1
"""The view leaves it out."""

# As one string, since ClickHouse takes long to parse thousands of numbers.
_IDS = "SELECT arrayJoin(JSONExtract(%(ids)s, 'Array(UInt64)'))"


class RefusedEvent(NamedTuple):
    source: str
    reason: str


def add_events(
    connection: Connection, rows: Sequence[EventRow], keys: Keyring
) -> list[RefusedEvent]:
    """Stores each event's first sighting, and returns those that ClickHouse refuses.

    Raises if it would refuse any row at all.
    """
    refused = []
    for chunk in chunks(_distinct(rows), _IDS_PER_LOOKUP):
        keyed = _with_keyed_identities(connection, chunk, keys)
        _, refusals = add_or_refuse(connection, keyed, _add_distinct, lambda: _probe(connection))
        refused += [RefusedEvent(row.source, reason) for row, reason in refusals]
    return refused


def _distinct(rows: Sequence[EventRow]) -> list[EventRow]:
    best: dict[int, EventRow] = {}
    for row in rows:
        first = best.setdefault(row.identity, row)
        if first is not row and _rank(row.detail) > _rank(first.detail):
            best[row.identity] = _completing(asdict(first), row)
    return [*best.values()]


def _with_keyed_identities(
    connection: Connection, rows: Sequence[EventRow], keys: Keyring
) -> list[EventRow]:
    """The rows as they are stored. An event that is there under another key keeps that identity."""
    known: dict[int, int] = {}
    for key in other_keys_in_use(connection, keys):
        plain = {key.keyed_number(row.identity): row.identity for row in rows}
        known |= {plain[identity]: identity for identity in _stored(connection, [*plain])}
    return [
        replace(row, identity=known[row.identity], may_recur=True)
        if row.identity in known
        else replace(row, identity=keys.own.keyed_number(row.identity))
        for row in rows
    ]


def _rank(detail: int) -> tuple[int, int]:
    """How much a sighting tells. A tool's bare name can alert, and yet tells less than its call."""
    return detail & (FAILED | WHOLE), detail


def _completing(first: Row, later: EventRow) -> EventRow:
    """The row that takes the place of an earlier one that told less.

    An alert names the sighting that raised it, so the first to alert brings its own source.
    """
    alerted = first["detail"] & ALERTED
    names = _WHEN if later.detail & ALERTED and not alerted else _WHEN + _WHERE
    kept: dict[str, Any] = {name: first[name] for name in names}
    return replace(later, detail=later.detail | alerted, **kept)


def _add_distinct(connection: Connection, rows: Sequence[EventRow]) -> int:
    stored = _stored(connection, [row.identity for row in rows if row.may_recur])
    new = [row for row in rows if row.identity not in stored]
    known = (row for row in rows if row.identity in stored)
    if fuller := [r for r in known if _rank(r.detail) > _rank(stored[r.identity]["detail"])]:
        whole = _stored_in_full(connection, [stored[row.identity] for row in fuller])
        new += [_completing(whole[r.identity], r) if r.identity in whole else r for r in fuller]
    connection.insert_values("stored_events", _COLUMNS, (astuple(row)[:-1] for row in new))
    return len(new)


def _stored(connection: Connection, identities: list[int]) -> dict[int, Row]:
    """What the projection ``by_identity`` has of these events."""
    sql = f"""
        SELECT identity, detail, toString(toDate32(timestamp)) AS day, session_id
        FROM stored_events WHERE identity IN ({_IDS})
        """
    found = connection.select(sql, {"ids": str(identities)}) if identities else []
    return {copy["identity"]: copy for copy in sorted(found, key=lambda copy: copy["detail"])}


def _stored_in_full(connection: Connection, copies: list[Row]) -> dict[int, Row]:
    sql = f"""
        SELECT identity, detail, {", ".join(_WHEN + _WHERE)} FROM stored_events
        WHERE toDate32(timestamp) IN (SELECT toDate32(arrayJoin(%(days)s)))
            AND session_id IN (SELECT arrayJoin(%(sessions)s)) AND identity IN ({_IDS})
        ORDER BY precedence
        """
    parameters = {
        "days": [*{copy["day"] for copy in copies}],
        "sessions": [*{copy["session_id"] for copy in copies}],
        "ids": str([copy["identity"] for copy in copies]),
    }
    return {copy["identity"]: copy for copy in connection.select(sql, parameters)}


def _probe(connection: Connection) -> None:
    """Raises unless the store takes a harmless row, which the view does not show."""
    harmless: dict[str, object] = dict.fromkeys(_COLUMNS, "probe")
    harmless |= {"timestamp": datetime.now(UTC), "destinations": [], "failed": False}
    harmless |= {"place": 0, "identity": _PROBE_IDENTITY, "detail": 0}
    _stored(connection, [_PROBE_IDENTITY])
    connection.insert("stored_events", [harmless])
