"""What ``agentweir doctor`` asks ClickHouse about the server, the tables and its own user."""

from enum import StrEnum

from agentweir.store.connection import Connection
from agentweir.store.errors import StoreError
from agentweir.store.folder_turns import turn
from agentweir.store.location import Server, StoreLocation


class Privilege(StrEnum):
    READ = "SELECT"
    WRITE = "INSERT"
    CHANGE_RETENTION = "ALTER TTL"


# Neither reads or writes a row.
_TRIALS = {
    Privilege.READ: "SELECT alert_id FROM {} LIMIT 0",
    Privilege.WRITE: "INSERT INTO {} (alert_id) SELECT '' WHERE 0",
}


def connect_as_writer_if_allowed(location: StoreLocation) -> Connection:
    """Connects as a worker does, unless the user is read-only. It migrates nothing.

    On a read-only connection, ClickHouse would deny every privilege that writes.
    """
    with turn(location):
        reader = Connection(location, write=False)
        if reader.user_is_read_only:
            return reader
        reader.close()
        return Connection(location, write=True)


def server_version(connection: Connection) -> str:
    return str(connection.value("SELECT version()"))


def unreplicated_tables(connection: Connection) -> list[str]:
    sql = """
        SELECT name FROM system.tables WHERE database = currentDatabase()
            AND engine LIKE '%MergeTree' AND engine NOT LIKE 'Replicated%'
        """
    return [row["name"] for row in connection.select(sql)]


def has_privilege(connection: Connection, privilege: Privilege) -> bool | None:
    """Whether the user has the privilege on every table of the store.

    A server without CHECK GRANT is asked by a trial on ``hits``. None if there can be no trial.
    """
    try:
        return connection.has_grant(grant_text(privilege, connection.location))
    except StoreError as error:
        if "(SYNTAX_ERROR)" not in str(error):
            raise
    if privilege not in _TRIALS:
        return None
    try:
        connection.execute(_TRIALS[privilege].format(f"`{connection.location.database}`.hits"))
    except StoreError as error:
        if "(ACCESS_DENIED)" in str(error):
            return False
        if "(UNKNOWN_TABLE)" in str(error) or "(UNKNOWN_DATABASE)" in str(error):
            return None
        raise
    return True


def grant_text(privilege: Privilege, location: StoreLocation) -> str:
    """The privilege on every table of the store, as ClickHouse writes it."""
    return f"{privilege} ON `{location.database}`.*"


def grant_statement(privilege: Privilege, server: Server) -> str:
    """The statement with which an administrator gives the privilege to the server's user."""
    return f"GRANT {grant_text(privilege, server)} TO {server.user}"
