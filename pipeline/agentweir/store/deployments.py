"""Records and reads each attempt to change a worker's rules."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from agentweir.store.connection import Connection


class DeploymentOutcome(StrEnum):
    DEPLOYED = "deployed"
    RESTORED = "restored"
    """The worker started on its last good rules, since the latest could not be deployed."""
    UNCHANGED = "unchanged"
    """After a failure, the location again holds the rules that are running."""
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    """The rules are at fault, so only a change to them can help."""
    UNREACHABLE = "unreachable"
    FAILED = "failed"
    """Something else went wrong, such as pulling a pinned source. It is tried again."""

    @property
    def is_failure(self) -> bool:
        return self in (
            DeploymentOutcome.REJECTED,
            DeploymentOutcome.UNREACHABLE,
            DeploymentOutcome.FAILED,
        )


class NotDeployedError(Exception):
    """Says why a rule set was not deployed, and which outcome to record."""

    def __init__(self, outcome: DeploymentOutcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Deployment:
    """One attempt to change a worker's rules, and what became of it."""

    time: datetime
    worker: str
    location: str
    """Without credentials."""
    ruleset: str
    """A commit or digest. Empty if there is neither, as for a folder that does not load."""
    outcome: DeploymentOutcome
    reason: str
    running: str
    """The rule set that runs afterwards."""


class RunningRules(NamedTuple):
    """The rule set that a worker ran from this time on."""

    time: datetime
    worker: str
    running: str


class WorkerStatus(NamedTuple):
    """The rule set that a worker runs, and how its last attempt to change it ended."""

    time: datetime
    worker: str
    running: str
    outcome: str
    reason: str


def add_deployment(connection: Connection, deployment: Deployment) -> None:
    connection.insert("deployments", [deployment])


def latest_of_each_worker(connection: Connection, limit: int) -> list[WorkerStatus]:
    """Each worker's last deployment, the newest first."""
    sql = f"""
        SELECT time, worker, running, outcome, reason FROM deployments
        ORDER BY time DESC LIMIT 1 BY worker LIMIT {limit:d}
        """
    return [WorkerStatus(**row) for row in connection.select(sql)]


def last_running(connection: Connection) -> tuple[str, str] | None:
    """The location and the rule set of the latest attempt that left a worker with rules."""
    sql = "SELECT location, running FROM deployments WHERE running != '' ORDER BY time DESC LIMIT 1"
    return next(((row["location"], row["running"]) for row in connection.select(sql)), None)


def running_history(connection: Connection) -> list[RunningRules]:
    """What ran after every deployment that left a worker with rules, oldest first."""
    sql = "SELECT time, worker, running FROM deployments WHERE running != '' ORDER BY time"
    return [RunningRules(**row) for row in connection.select(sql)]
