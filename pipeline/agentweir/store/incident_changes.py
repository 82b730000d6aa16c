"""Records who changed an incident's status, and reads that history."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from agentweir.base.errors import AgentweirError
from agentweir.incidents.model import Gravity, HistoryEntry, Incident, StatusChange, with_reopenings
from agentweir.store.connection import Connection
from agentweir.store.errors import StoreError
from agentweir.store.incidents import find_incident


class ChangeDeniedError(StoreError):
    """The store's user may read incidents, and not change them."""


def change_status(reader: Connection, incident_id: str, change: StatusChange) -> Incident:
    """Records a change, and returns the incident as it then is.

    It writes on a connection of its own, which migrates nothing and leaves the retention alone.
    """
    incident = find_incident(reader, incident_id)
    if incident is None:
        raise AgentweirError(f"no incident has the id {incident_id[:80]}")
    # A note keeps the present status, so it must be kept with the evidence that this rests on.
    seen = change.seen if change.seen and change.status else incident.gravity
    row = {
        "incident_id": incident_id,
        "author": change.author.strip(),
        "status": change.status or incident.status,
        "verdict": change.verdict if change.status else incident.verdict,
        "note": change.note.strip(),
    }
    with _writer(reader) as writer:
        writer.insert("incident_changes", [row | seen._asdict()])
        return find_incident(writer, incident_id) or incident


def may_change_status(reader: Connection) -> bool:
    """Whether the store's user may change incidents. It is tried with an insert of no rows."""
    try:
        with _writer(reader) as writer:
            writer.execute("INSERT INTO incident_changes (incident_id) SELECT '' WHERE 0")
    except ChangeDeniedError:
        return False
    return True


def incident_history(connection: Connection, incident: Incident) -> list[HistoryEntry]:
    """Every change of an incident, oldest first."""
    rows = connection.select(
        """
        SELECT changed_at, author, status, verdict, note, severity, stage, outcome
        FROM incident_changes WHERE incident_id = {id:String} ORDER BY changed_at
        """,
        {"id": incident.incident_id},
    )
    changes = []
    for row in rows:
        seen = Gravity(*map(row.pop, Gravity._fields))
        changes.append(HistoryEntry(**row, seen=seen))
    return with_reopenings(changes, incident.gravity)


@contextmanager
def _writer(reader: Connection) -> Iterator[Connection]:
    denied = ChangeDeniedError(
        f"{reader.location}: this user may read incidents but not change them. That needs "
        f"INSERT on `{reader.location.database}`.incident_changes, and a user who is not read-only"
    )
    if reader.user_is_read_only:
        raise denied
    try:
        with closing(Connection(reader.location, write=True)) as writer:
            writer.enter_database()
            yield writer
    except StoreError as error:
        if "(ACCESS_DENIED)" in str(error):
            raise denied from error
        raise
