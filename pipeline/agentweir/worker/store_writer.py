"""Calls the blocking store from the event loop, and waits out its absences."""

from __future__ import annotations

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from agentweir.alerts.model import Alert
from agentweir.base.retry import Retry
from agentweir.base.threads import in_daemon_thread
from agentweir.detect.candidates.model import CandidateKey, Judgement
from agentweir.events.row import EventRow
from agentweir.rules.model import RuleSet
from agentweir.store import Store, StoreError, StoreUnavailableError
from agentweir.store.counted_records import CountedRange
from agentweir.store.deployments import Deployment
from agentweir.store.events import RefusedEvent
from agentweir.store.hits import Refusal
from agentweir.store.traffic import TrafficRow

log = logging.getLogger(__name__)

T = TypeVar("T")

SILENCE_SECONDS = 10.0
_LATEST_CALLS = timedelta(minutes=1)


class StoreWriter:
    def __init__(self, store: Store, silence_seconds: float = SILENCE_SECONDS) -> None:
        """A store that keeps a call waiting for ``silence_seconds`` counts as away."""
        self._store = store
        self._silence_seconds = silence_seconds
        self._one_call_at_a_time = threading.Lock()
        self._called_at = math.inf
        self._failures: dict[Callable[[], object], str] = {}

    def problem(self) -> str:
        """Why writes do not get through, or nothing. Any thread may ask."""
        if time.monotonic() - self._called_at > self._silence_seconds:
            return f"{self._store} does not answer"
        return next(iter(self._failures.copy().values()), "")

    async def add_alerts(self, alerts: Sequence[Alert]) -> tuple[int, list[Refusal]]:
        """Stores hits. Returns how many were new, and those refused while others were taken."""
        new, refusals = await self._write(lambda: self._store.add_acceptable(alerts), StoreError)
        for alert, reason in refusals:
            fields = {"rule_id": alert.rule_id, "source": alert.source}
            message = "the store refuses the hit of %s on %s: %s"
            log.error(message, alert.rule_id, alert.source, reason, extra=fields)
        return new, refusals

    async def add_events(self, rows: Sequence[EventRow]) -> list[RefusedEvent]:
        """Stores events. Returns those that were refused while others were taken."""
        refused = await self._write(lambda: self._store.add_events(rows), StoreError)
        for source, reason in refused:
            message = "the store refuses an event of %s: %s"
            log.error(message, source, reason, extra={"source": source})
        return refused

    async def originals(self, alerts: Sequence[Alert]) -> list[Alert]:
        return await self._write(lambda: self._store.originals(alerts), StoreError)

    async def stored_times(self, alert_ids: Collection[str]) -> dict[str, float]:
        return await self._write(lambda: self._store.stored_times(alert_ids), StoreError)

    async def add_traffic(self, rows: Sequence[TrafficRow]) -> None:
        await self._write(lambda: self._store.add_traffic(rows), StoreError)

    async def add_counted(self, ranges: Sequence[CountedRange]) -> None:
        await self._write(lambda: self._store.add_counted(ranges), StoreError)

    async def add_judgements(self, judgements: Sequence[Judgement], group: str) -> None:
        await self._write(lambda: self._store.add_judgements(judgements, group), StoreError)

    async def settled_among(self, keys: Sequence[CandidateKey]) -> set[CandidateKey]:
        return await self._write(lambda: self._store.settled_among(keys), StoreError)

    async def calls_by_hour(self, group: str) -> dict[int, int]:
        return await self._write(lambda: self._store.calls_by_hour(group), StoreError)

    async def add_ruleset(self, ruleset: RuleSet) -> None:
        await self._write(lambda: self._store.add_ruleset(ruleset), StoreUnavailableError)

    async def add_deployment(self, deployment: Deployment) -> None:
        await self._write(lambda: self._store.add_deployment(deployment), StoreUnavailableError)

    async def _write(self, write: Callable[[], T], outlasted: type[StoreError]) -> T:
        """Returns once the rows are durable, however long ``outlasted`` errors go on."""

        def note(error: StoreError, seconds: float) -> None:
            self._failures[write] = str(error)
            level = logging.WARNING if isinstance(error, StoreUnavailableError) else logging.ERROR
            log.log(level, "%s; trying again in %.1f s", str(error).rstrip("."), seconds)

        try:
            result = await Retry(outlasted, on_retry=note).call_async(lambda: self._call(write))
            if write in self._failures:
                log.info("the store is back")
            return result
        finally:
            self._failures.pop(write, None)

    async def watch(self, interval_seconds: float) -> None:
        """Pings the store for ever, so that an outage shows while there is nothing to write."""
        ping = self._store.ping
        while True:
            await asyncio.sleep(interval_seconds)
            try:
                await self._call(ping)
            except StoreError as error:
                if not self._failures:
                    log.warning("%s", error)
                self._failures[ping] = str(error)
            else:
                self._failures.pop(ping, None)

    async def watch_outcomes(self, interval_seconds: float) -> None:
        """Saves the outcomes of the latest calls, for ever. ``settle_recent`` has the others."""
        while True:
            await asyncio.sleep(interval_seconds)
            await self.save_latest_outcomes()

    async def save_latest_outcomes(self) -> None:
        # A failure that lasts is logged by `settle_recent`, which makes the same call.
        with suppress(StoreError):
            await self._call(lambda: self._store.save_outcomes(_LATEST_CALLS))

    async def settle_recent(self) -> None:
        try:
            await self._call(self._store.settle_recent)
            await self._call(self._store.save_outcomes)
        except StoreError as error:
            log.warning("settling recent alerts is put off: %s", error)

    async def _call(self, function: Callable[[], T]) -> T:
        def call_in_turn() -> T:
            with self._one_call_at_a_time:
                self._called_at = time.monotonic()
                try:
                    return function()
                finally:
                    self._called_at = math.inf

        return await in_daemon_thread(call_in_turn)
