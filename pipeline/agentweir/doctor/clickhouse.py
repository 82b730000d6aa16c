"""Checks the store: the connection, the schema and what a worker's user may do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from agentweir.doctor.local import can_be_written
from agentweir.doctor.result import CheckResult, failed, ok, warning
from agentweir.settings import Settings
from agentweir.store.connection import Connection
from agentweir.store.errors import StoreError, StoreUnavailableError
from agentweir.store.location import Folder, Server, StoreLocation, locate
from agentweir.store.migrations import require_current_schema, shipped_migrations
from agentweir.store.retention import retention_days

_MIGRATE = "Run `agentweir migrate` as a user with the role agentweir_migrator."
_REPLICATION = """
SELECT groupArray(name) FROM system.tables
WHERE database = currentDatabase() AND engine LIKE '%MergeTree' AND engine NOT LIKE 'Replicated%'
"""


def check_clickhouse(settings: Settings) -> Iterator[CheckResult]:
    try:
        location = locate(settings)
        if isinstance(location, Folder) and not (location.path / "metadata").is_dir():
            yield _unused_folder(location)
            return
        with closing(_connect(location)) as connection:
            version = connection.value("SELECT version()")
            yield ok("clickhouse", f"{location}, version {version}")
            yield from _check_schema(connection, settings)
            if isinstance(location, Server):
                yield from _check_grants(connection, location)
    except StoreUnavailableError as error:
        yield failed("clickhouse", error, "Start the server, or correct AGENTWEIR_CLICKHOUSE.")
    except StoreError as error:
        remedy = "Check AGENTWEIR_CLICKHOUSE, clickhouse_password and clickhouse_ca_file."
        yield failed("clickhouse", error, remedy)


def _connect(location: StoreLocation) -> Connection:
    """As a worker does, where the user can: on a read-only connection CHECK GRANT denies writes."""
    reader = Connection(location, write=False)
    if reader.user_is_read_only:
        return reader
    reader.close()
    return Connection(location, write=True)


def _unused_folder(folder: Folder) -> CheckResult:
    """Opening it would create the store."""
    if can_be_written(folder.path):
        remedy = "The first write creates it. For a server, set AGENTWEIR_CLICKHOUSE."
        return warning("clickhouse", f"{folder} does not exist yet", remedy)
    remedy = "Set AGENTWEIR_CLICKHOUSE to a server, or to a folder that this user can write."
    return failed("clickhouse", f"{folder} cannot be created", remedy)


def _check_schema(connection: Connection, settings: Settings) -> Iterator[CheckResult]:
    try:
        require_current_schema(connection)
    except StoreError as error:
        is_newer = "newer release" in str(error)
        yield failed("clickhouse schema", error, "Upgrade agentweir." if is_newer else _MIGRATE)
        return
    yield ok("clickhouse schema", f"current, at version {shipped_migrations()[-1].version}")
    if connection.is_replicated and (plain := connection.value(_REPLICATION)):
        yield failed(
            "clickhouse replication",
            f"the database is replicated, but not {', '.join(plain)}",
            "Convert these tables to Replicated engines.",
        )
    wanted = settings.retention_days
    if wanted not in (None, retention_days(connection)) and not _may(connection, "ALTER TTL"):
        detail = f"retention_days is {wanted}, unlike the store's, and this user may not change it"
        yield failed("clickhouse retention", detail, _MIGRATE)


def _check_grants(connection: Connection, server: Server) -> Iterator[CheckResult]:
    if connection.user_is_read_only:
        remedy = "Give the workers' user a settings profile with readonly = 0."
        yield failed("clickhouse profile", f"{server.user} is read-only", remedy)
        return
    for privilege in ("SELECT", "INSERT"):
        check, grant = f"clickhouse grant {privilege}", f"{privilege} ON `{server.database}`.*"
        if _may(connection, privilege):
            yield ok(check, f"{server.user} has {grant}")
        else:
            remedy = f"GRANT {grant} TO {server.user}, or the role agentweir_writer."
            yield failed(check, f"{server.user} lacks {grant}", remedy)


def _may(connection: Connection, privilege: str) -> bool:
    return connection.has_grant(f"{privilege} ON `{connection.location.database}`.*")
