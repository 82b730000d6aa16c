"""Tells the log, the metrics and the store what became of each attempt, once."""

import logging
import os
import socket
from datetime import UTC, datetime

from agentweir.repository.fetch import without_credentials
from agentweir.store import StoreError, StoreUnavailableError
from agentweir.store.deployments import Deployment, DeploymentOutcome, add_deployment
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)

_LONGEST_REASON = 4_000


class DeploymentLog:
    def __init__(self, location: str, writer: StoreWriter | None, metrics: Metrics | None) -> None:
        self.shows_failure = False
        self._location = location
        self._writer = writer
        self._metrics = metrics
        self._last_failure: tuple[DeploymentOutcome, str] | None = None

    async def note(
        self,
        outcome: DeploymentOutcome,
        *,
        revision: str,
        ruleset: str,
        running: str,
        reason: str = "",
    ) -> None:
        """Records an attempt, unless it is a revision that fails again in the same way."""
        if outcome.is_failure:
            if self._last_failure == (outcome, revision):
                return
            self._last_failure, self.shows_failure = (outcome, revision), True
        elif outcome in (DeploymentOutcome.DEPLOYED, DeploymentOutcome.UNCHANGED):
            self._last_failure, self.shows_failure = None, False
        deployment = Deployment(
            time=datetime.now(UTC),
            worker=f"{socket.gethostname()}:{os.getpid()}",
            location=self._location,
            ruleset=ruleset,
            outcome=outcome,
            reason=without_credentials(reason)[:_LONGEST_REASON],
            running=running,
        )
        if self._metrics:
            self._metrics.count_reload(outcome, running, is_failing=self.shows_failure)
        log.log(logging.ERROR if outcome.is_failure else logging.INFO, "%s", _line(deployment))
        if not self._writer:
            return
        try:
            await self._writer.run(
                lambda store: add_deployment(store, deployment), StoreUnavailableError
            )
        except StoreError as error:
            log.warning("the deployment is not recorded: %s", error)


def _line(deployment: Deployment) -> str:
    subject = f"{deployment.ruleset} of " if deployment.ruleset else ""
    parts = [f"rules {deployment.outcome}: {subject}{deployment.location}"]
    parts += deployment.reason.splitlines()
    if deployment.running not in ("", deployment.ruleset):
        parts.append(f"still running {deployment.running}")
    return "; ".join(parts)
