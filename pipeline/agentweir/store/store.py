"""The store as the rest of agentweir sees it."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from datetime import timedelta
from typing import Self

from agentweir.alerts.model import Alert
from agentweir.rules.model import RuleSet
from agentweir.settings import Settings
from agentweir.store import frameworks, hits, migrations, retention, rulesets, search, traffic
from agentweir.store.connection import Connection, Parameters, Row
from agentweir.store.deployments import Deployment
from agentweir.store.errors import StoreError
from agentweir.store.location import Folder, locate
from agentweir.store.read_only import ReadOnlySql


class Store:
    """Every method may be called from any thread, and again after any failure."""

    def __init__(self, connection: Connection, *, write: bool) -> None:
        self._connection = connection
        self._write = write
        self._read_only: ReadOnlySql | None = None
        self._lock = threading.Lock()
        self._open = ExitStack()
        self._open.callback(connection.close)

    @classmethod
    def open(cls, settings: Settings, *, write: bool) -> Store:
        """A writer creates and migrates the database and applies retention. A reader only reads."""
        location = locate(settings)
        if not write and isinstance(location, Folder) and not (location.path / "metadata").is_dir():
            raise migrations.nothing_stored(location)
        connection = Connection(location, write=write)
        try:
            if write:
                migrations.migrate(connection)
                frameworks.update_frameworks(connection)
                retention.apply_retention(connection, settings.retention_days)
            else:
                migrations.require_current_schema(connection)
        except BaseException:
            connection.close()
            raise
        return cls(connection, write=write)

    def add_alerts(self, alerts: Sequence[Alert]) -> int:
        """Durably stores the alerts that are not there yet, and returns how many they were."""
        return hits.add_hits(self._writer(), alerts)

    def add_acceptable(self, alerts: Sequence[Alert]) -> tuple[int, list[hits.Refusal]]:
        """As ``add_alerts``, but also returns the rows that are refused while others are taken."""
        return hits.add_acceptable(self._writer(), alerts)

    def originals(self, alerts: Sequence[Alert]) -> list[Alert]:
        """Of alerts that were added, those that are no later sighting of a stored one."""
        return hits.originals(self._writer(), alerts)

    def add_traffic(self, rows: Sequence[traffic.TrafficRow]) -> None:
        traffic.add_traffic(self._writer(), rows)

    def ping(self) -> None:
        self._connection.value("SELECT 1")

    def settle_recent(self, age: timedelta = timedelta(hours=2)) -> int:
        """Hides the copies that no writer saw, and returns how many.

        The insert of a killed worker can land after its successor has looked for the last time.
        """
        return hits.settle_recent(self._writer(), age)

    def add_ruleset(self, ruleset: RuleSet) -> None:
        rulesets.add_ruleset(self._writer(), ruleset)

    def add_deployment(self, deployment: Deployment) -> None:
        self._writer().insert("deployments", [asdict(deployment)])

    def latest_alerts(self, wanted: search.AlertFilter, limit: int) -> list[Alert]:
        """The last ones detected, oldest first."""
        return search.latest_alerts(self._connection, wanted, limit)

    def count_alerts(self, wanted: search.AlertFilter) -> int:
        return search.count_alerts(self._connection, wanted)

    def query(self, sql: str, parameters: Parameters | None = None) -> list[Row]:
        """One read-only statement, a dictionary a row. Write parameters as ``{name:String}``."""
        return list(self.stream(sql, parameters))

    def stream(
        self, sql: str, parameters: Parameters | None = None, *, limit: int | None = None
    ) -> Iterator[Row]:
        """As ``query``, in bounded memory. Read it to the end before the next query."""
        return self._reader().rows(sql, parameters, limit)

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        """Where it is, without the password."""
        return str(self._connection.location)

    def _writer(self) -> Connection:
        if not self._write:
            raise StoreError(f"{self} was opened for reading")
        return self._connection

    def _reader(self) -> ReadOnlySql:
        with self._lock:
            if self._read_only is None:
                connection = self._connection
                if self._write:
                    connection = Connection(connection.location, write=False)
                    self._open.callback(connection.close)
                    connection.enter_database()
                self._read_only = ReadOnlySql(connection)
            return self._read_only
