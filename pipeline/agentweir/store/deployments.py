"""What became of one attempt to change a worker's rules."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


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
    def __init__(self, outcome: DeploymentOutcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Deployment:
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
