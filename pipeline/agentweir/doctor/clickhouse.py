"""Checks the store: the connection, the schema and what a worker's user may do."""

from collections.abc import Iterator
from contextlib import closing

from agentweir.doctor.local import can_be_written
from agentweir.doctor.result import CheckResult, failed, ok, warning
from agentweir.settings import Settings
from agentweir.store import diagnostics
from agentweir.store.connection import Connection
from agentweir.store.diagnostics import Privilege, has_privilege
from agentweir.store.errors import StoreError, StoreUnavailableError
from agentweir.store.location import Folder, Server, locate
from agentweir.store.migrations import (
    require_current_schema,
    require_supported_version,
    shipped_migrations,
)
from agentweir.store.retention import EVENTS, retention_days

_MIGRATE = "Run `agentweir migrate` as a user with the role agentweir_migrator."


def check_clickhouse(settings: Settings) -> Iterator[CheckResult]:
    try:
        location = locate(settings)
        if isinstance(location, Folder) and not location.holds_a_store:
            yield _check_empty_folder(location)
            return
        with closing(diagnostics.connect_as_writer_if_allowed(location)) as connection:
            try:
                require_supported_version(connection)
            except StoreError as error:
                yield failed("clickhouse", error, "Upgrade ClickHouse.")
                return
            version = diagnostics.server_version(connection)
            yield ok("clickhouse", f"{location}, version {version}")
            yield from _check_schema(connection, settings)
            if isinstance(location, Server):
                yield from _check_grants(connection, location)
    except StoreUnavailableError as error:
        yield failed("clickhouse", error, "Start the server, or correct AGENTWEIR_CLICKHOUSE.")
    except StoreError as error:
        remedy = "Check AGENTWEIR_CLICKHOUSE, clickhouse_password and clickhouse_ca_file."
        yield failed("clickhouse", error, remedy)


def _check_empty_folder(folder: Folder) -> CheckResult:
    """Checks a folder that holds no store yet, without opening it, which would create one."""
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
    if connection.is_replicated and (plain := diagnostics.unreplicated_tables(connection)):
        yield failed(
            "clickhouse replication",
            f"the database is replicated, but not {', '.join(plain)}",
            "Convert these tables to Replicated engines.",
        )
    for name, table in (("retention_days", "hits"), ("event_retention_days", EVENTS)):
        if (wanted := getattr(settings, name)) in (None, retention_days(connection, table)):
            continue
        check, detail = "clickhouse retention", f"{name} is {wanted}, unlike the store's"
        if (may := has_privilege(connection, Privilege.CHANGE_RETENTION)) is None:
            yield warning(check, f"{detail}, and this user may be unable to change it", _MIGRATE)
        elif not may:
            yield failed(check, f"{detail}, and this user may not change it", _MIGRATE)


def _check_grants(connection: Connection, server: Server) -> Iterator[CheckResult]:
    if connection.user_is_read_only:
        remedy = "Give the workers' user a settings profile with readonly = 0."
        yield failed("clickhouse profile", f"{server.user} is read-only", remedy)
        return
    for privilege in (Privilege.READ, Privilege.WRITE):
        check, grant = f"clickhouse grant {privilege}", diagnostics.grant_text(privilege, server)
        if (has_it := has_privilege(connection, privilege)) is None:
            yield warning(check, "this version cannot tell before the tables exist", _MIGRATE)
        elif has_it:
            yield ok(check, f"{server.user} has {grant}")
        else:
            statement = diagnostics.grant_statement(privilege, server)
            remedy = f"{statement}, or the role agentweir_writer."
            yield failed(check, f"{server.user} lacks {grant}", remedy)
