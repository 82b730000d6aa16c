"""The store as the rest of agentweir sees it."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from datetime import timedelta
from typing import Self

from agentweir.alerts.model import Alert
from agentweir.detect.candidates.model import CandidateKey, Judgement
from agentweir.events.row import EventRow
from agentweir.incidents.model import Incident
from agentweir.rules.model import RuleSet
from agentweir.settings import Settings
from agentweir.store import deployments, frameworks, hits, migrations, retention, rulesets, traffic
from agentweir.store.connection import Connection, Parameters, Row
from agentweir.store.counted_records import (
    CountedRange,
    add_counted,
    already_counted,
    counted_by_earlier_releases,
)
from agentweir.store.errors import StoreError
from agentweir.store.events import RefusedEvent, add_events
from agentweir.store.incident_outcomes import save_outcomes
from agentweir.store.judgements import add_judgements, calls_by_hour, settled_among
from agentweir.store.location import Folder, locate
from agentweir.store.notified_incidents import NotifiedIncident, add_notified, notified
from agentweir.store.read_only import ReadOnlySql


class Store:
    """An open store. Every method may be called from any thread, and again after any failure."""

    def __init__(self, connection: Connection, *, write: bool) -> None:
        self._connection = connection
        self._write = write
        self._reader = None if write else connection
        self._read_only: ReadOnlySql | None = None
        self._lock = threading.RLock()
        self._open = ExitStack()
        self._open.callback(connection.close)

    @classmethod
    def open(cls, settings: Settings, *, write: bool) -> Store:
        """Connects to the store. A writer also creates and migrates it, and applies retention."""
        location = locate(settings)
        if not write and isinstance(location, Folder) and not location.holds_a_store:
            raise migrations.nothing_stored(location)
        connection = Connection(location, write=write)
        try:
            if write:
                migrations.migrate(connection)
                frameworks.update_frameworks(connection)
                retention.apply_retention(connection, settings.retention_days)
                retention.apply_event_retention(connection, settings.event_retention_days)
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
        """Stores the alerts that ClickHouse accepts. Returns how many were new, and the rest."""
        return hits.add_acceptable(self._writer(), alerts)

    def originals(self, alerts: Sequence[Alert]) -> list[Alert]:
        """Picks, from alerts that were added, those that do not repeat an earlier record's."""
        return hits.originals(self._writer(), alerts)

    def stored_times(self, alert_ids: Collection[str]) -> dict[str, float]:
        return hits.stored_times(self._writer(), alert_ids)

    def add_events(self, rows: Sequence[EventRow]) -> list[RefusedEvent]:
        """Durably stores the events that are not there yet. Returns those that were refused."""
        return add_events(self._writer(), rows)

    def add_traffic(self, rows: Sequence[traffic.TrafficRow]) -> None:
        traffic.add_traffic(self._writer(), rows)

    def add_counted(self, ranges: Sequence[CountedRange]) -> None:
        """Notes which records the traffic counts include."""
        add_counted(self._writer(), ranges)

    def already_counted(self, records: Sequence[CountedRange]) -> set[CountedRange]:
        return already_counted(self._writer(), records)

    def counted_by_earlier_releases(self) -> dict[str, float]:
        return counted_by_earlier_releases(self._writer())

    def add_judgements(self, judgements: Sequence[Judgement], group: str = "") -> None:
        """Call it after their hits are stored. ``group`` is that of the workers, if they judged."""
        add_judgements(self._writer(), judgements, group)

    def settled_among(
        self, keys: Sequence[CandidateKey], *, only_verdicts: bool = False
    ) -> set[CandidateKey]:
        return settled_among(self._writer(), keys, only_verdicts=only_verdicts)

    def calls_by_hour(self, group: str) -> dict[int, int]:
        return calls_by_hour(self._writer(), group)

    def ping(self) -> None:
        """Raises unless the store answers."""
        self._connection.value("SELECT 1")

    def settle_recent(self, age: timedelta = timedelta(hours=2)) -> int:
        """Hides the recent duplicate rows that no writer saw, and returns how many.

        The insert of a killed worker can land after its successor has looked for the last time.
        """
        return hits.settle_recent(self._writer(), age)

    def save_outcomes(self, age: timedelta = timedelta(days=1)) -> None:
        """Finds and keeps what came of the followed calls that were detected within ``age``."""
        save_outcomes(self._writer(), age)

    def add_notified(self, route: str, incidents: Sequence[Incident]) -> None:
        add_notified(self._writer(), route, incidents)

    def notified(self, route: str, ids: Collection[str]) -> dict[str, NotifiedIncident]:
        """What a route has told of. A writer reads it, since a reader's replica may be behind."""
        return notified(self._writer(), route, ids)

    def add_ruleset(self, ruleset: RuleSet) -> None:
        rulesets.add_ruleset(self._writer(), ruleset)

    def add_deployment(self, deployment: deployments.Deployment) -> None:
        deployments.add_deployment(self._writer(), deployment)

    def reader(self) -> Connection:
        """A connection that cannot write, for the functions of this package that read."""
        with self._lock:
            if self._reader is None:
                connection = Connection(self._connection.location, write=False)
                self._open.callback(connection.close)
                connection.enter_database()
                self._reader = connection
            return self._reader

    def query(self, sql: str, parameters: Parameters | None = None) -> list[Row]:
        """Runs one read-only statement that a person wrote. Parameters are ``{name:String}``."""
        return list(self.stream(sql, parameters))

    def stream(
        self, sql: str, parameters: Parameters | None = None, *, limit: int | None = None
    ) -> Iterator[Row]:
        """Runs a statement as ``query`` does, in bounded memory. Read it all before the next."""
        return self._checked_sql().rows(sql, parameters, limit)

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

    def _checked_sql(self) -> ReadOnlySql:
        with self._lock:
            if self._read_only is None:
                self._read_only = ReadOnlySql(self.reader())
            return self._read_only
