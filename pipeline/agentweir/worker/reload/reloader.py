"""Owns the order of a reload: read, dry run, load, store, swap, remember."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace

from agentweir.base.digest_key import DigestKey
from agentweir.base.errors import AgentweirError
from agentweir.base.threads import in_daemon_thread
from agentweir.detect.scanner import Scanner
from agentweir.events.reader import RecordReader
from agentweir.repository.fetch import FetchError, Tree, UnfitFilesError, without_credentials
from agentweir.rules.model import RuleSet
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings
from agentweir.store import StoreUnavailableError
from agentweir.store.deployments import DeploymentOutcome, NotDeployedError
from agentweir.store.rulesets import add_ruleset
from agentweir.worker.reload.deployment_log import DeploymentLog
from agentweir.worker.reload.dry_run import dry_run
from agentweir.worker.reload.origins import GitOrigin, origin_of, read_at_rest
from agentweir.worker.reload.workspace import Workspace, as_named
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)

_LONGEST_RETRY_SECONDS = 300


class Reloader:
    named_rules: RuleSet
    """Those of the scanner, with the paths that their authors know."""

    def __init__(
        self,
        settings: Settings,
        key: DigestKey,
        reader: RecordReader,
        writer: StoreWriter | None = None,
        metrics: Metrics | None = None,
    ) -> None:
        """Without a writer, as in a guard, its scanners make no rows and ask no judge."""
        self._settings = settings
        self._key = key
        self._reader = reader
        self._writer = writer
        self._origin = origin_of(settings)
        self._deployments = DeploymentLog(self._origin.location, writer, metrics)
        self._workspace = Workspace(self._origin.location)
        self._swap: Callable[[Scanner], None] = lambda _: None
        self.scanner: Scanner | None = None
        self._running_tree: Tree | None = None
        self._tried = ""
        self._retry_at = math.inf
        self._retry_seconds = 0.0

    async def start(self) -> Scanner:
        """Loads the latest rules if they are good, or else the last that were."""
        log.info("checking the rules of %s", self._origin.location)
        reason = await self.check()
        if self.scanner is None and (tree := self._workspace.last_good()):
            try:
                await self._dry_run(tree)
                await self._put_into_effect(tree)
            except Exception as error:
                reason += f". The last good rules no longer load: {self._explain(error)[1]}"
            else:
                await self._note(DeploymentOutcome.RESTORED, "", self._running)
        if self.scanner is None:
            raise AgentweirError(f"no good rules to start with: {'; '.join(reason.splitlines())}")
        return self.scanner

    async def follow(self, swap: Callable[[Scanner], None]) -> None:
        """Polls for new rules, and calls ``swap`` with each good set. It never ends."""
        self._swap = swap
        while self._is_following:
            await asyncio.sleep(self._settings.reload_seconds)
            await self.check()
        await asyncio.Event().wait()

    async def check(self) -> str:
        """Deploys the location's rules if they have changed. Returns the reason of a failure."""
        while True:
            revision = ""
            try:
                revision = await in_daemon_thread(self._origin.revision)
                if revision == self._tried and time.monotonic() < self._retry_at:
                    return ""
                if revision != self._tried:
                    self._retry_seconds = 0
                revision, tree = await in_daemon_thread(lambda: read_at_rest(self._origin))
                outcome = await self._deploy(revision, tree)
            except Exception as error:
                outcome, reason = self._explain(error)
                await self._note_failure(outcome, revision, reason)
                return reason
            if outcome is DeploymentOutcome.SUPERSEDED:
                self._tried = ""
                await self._note(outcome, revision, tree.commit)
                continue
            self._tried, self._retry_at = revision, math.inf
            if outcome is DeploymentOutcome.DEPLOYED or self._deployments.shows_failure:
                await self._note(outcome, revision, self._running)
            return ""

    def close(self) -> None:
        self._workspace.close()

    @property
    def is_failing(self) -> bool:
        return self._deployments.shows_failure

    @property
    def _is_following(self) -> bool:
        # The shipped rules change only with the code, which may by then be newer than ours.
        return bool(self._settings.reload_seconds and self._settings.rules)

    @property
    def _running(self) -> str:
        return self.scanner.rules.version if self.scanner else ""

    async def _deploy(self, revision: str, tree: Tree) -> DeploymentOutcome:
        if tree == self._running_tree:
            return DeploymentOutcome.UNCHANGED
        trial = asyncio.create_task(self._dry_run(tree))
        overtaken = asyncio.create_task(self._until_changed_from(revision))
        try:
            await asyncio.wait([trial, overtaken], return_when=asyncio.FIRST_COMPLETED)
        finally:
            trial.cancel()
            overtaken.cancel()
            await asyncio.gather(trial, overtaken, return_exceptions=True)
        if not overtaken.cancelled():
            return DeploymentOutcome.SUPERSEDED
        trial.result()
        await self._put_into_effect(tree)
        try:
            await in_daemon_thread(lambda: self._workspace.keep_as_last_good(tree))
        except (OSError, ValueError) as error:
            log.warning("these rules are not kept for a restart: %s", error)
        return DeploymentOutcome.DEPLOYED

    async def _until_changed_from(self, revision: str) -> None:
        while self._is_following:
            await asyncio.sleep(self._settings.reload_seconds)
            # The next check reports an outage. The rules in hand may well be good.
            with contextlib.suppress(AgentweirError, OSError):
                if await in_daemon_thread(self._origin.revision) != revision:
                    return
        await asyncio.Event().wait()

    async def _dry_run(self, tree: Tree) -> None:
        # A thread cannot be cancelled, and the next staging must not meet this one.
        staging = asyncio.create_task(in_daemon_thread(lambda: self._workspace.stage(tree)))
        try:
            await asyncio.shield(staging)
        finally:
            await staging
        await dry_run(self._workspace, self._settings)

    async def _put_into_effect(self, tree: Tree) -> None:
        warnings: list[str] = []
        # The dry run has tested these very files.
        scanner = await in_daemon_thread(
            lambda: build_scanner(
                self._settings,
                copy=self._workspace.rules,
                commit=tree.commit,
                reader=self._reader,
                key=self._key,
                for_store=self._writer is not None,
                for_judge=self._writer is not None,
                warn=warnings.append,
            )
        )
        rules = scanner.rules
        named = tuple(replace(rule, path=self._as_named(rule.path)) for rule in rules.rules)
        # First, so that no alert ever names a rule set that the store does not know.
        stored = replace(rules, rules=named)
        if self._writer:
            await self._writer.run(lambda store: add_ruleset(store, stored), StoreUnavailableError)
        self.named_rules = stored
        self._swap(scanner)
        self.scanner, self._running_tree = scanner, tree
        for warning in warnings:
            log.warning("%s", self._as_named(warning))

    async def _note_failure(self, outcome: DeploymentOutcome, revision: str, reason: str) -> None:
        self._tried, self._retry_at = revision, math.inf
        if outcome is not DeploymentOutcome.REJECTED:
            doubled = 2 * (self._retry_seconds or self._settings.reload_seconds)
            self._retry_seconds = min(doubled, _LONGEST_RETRY_SECONDS)
            self._retry_at = time.monotonic() + self._retry_seconds
        commit = revision if isinstance(self._origin, GitOrigin) else ""
        await self._note(outcome, revision, commit, reason)

    async def _note(
        self, outcome: DeploymentOutcome, revision: str, ruleset: str, reason: str = ""
    ) -> None:
        await self._deployments.note(
            outcome, revision=revision, ruleset=ruleset, running=self._running, reason=reason
        )

    def _explain(self, error: Exception) -> tuple[DeploymentOutcome, str]:
        reason = without_credentials(self._as_named(str(error)))
        if isinstance(error, NotDeployedError):
            return error.outcome, reason
        if isinstance(error, UnfitFilesError):
            return DeploymentOutcome.REJECTED, reason
        if isinstance(error, FetchError):
            return DeploymentOutcome.UNREACHABLE, reason
        is_expected = isinstance(error, AgentweirError | OSError)
        return (
            DeploymentOutcome.FAILED,
            reason if is_expected else f"{type(error).__name__}: {reason}",
        )

    def _as_named(self, text: str) -> str:
        return as_named(text, self._workspace.rules, self._origin.location)
