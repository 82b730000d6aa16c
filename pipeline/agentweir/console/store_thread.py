"""The console's store, and the one thread that uses it, since it answers one query at a time."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import TypeVar

from agentweir.console.notices import notices_of
from agentweir.console.rendering import NOTICES
from agentweir.settings import Settings
from agentweir.store import StoreError
from agentweir.store.connection import Connection
from agentweir.store.incident_changes import may_change_status
from agentweir.store.shared import SharedStore

T = TypeVar("T")

_TRUST_GRANTS_SECONDS = 60


class StoreThread:
    def __init__(self, settings: Settings, quiet_after: timedelta) -> None:
        self._quiet_after = quiet_after
        # Opened on demand, so that the console outlasts a store that is missing or away.
        self._store = SharedStore(settings, write=False)
        self._thread = ThreadPoolExecutor(1)
        self._refusal, self._ask_again_at = "", 0.0

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Gives a reader to the work. Pages that it renders have today's notices."""
        return await self._on_thread(partial(self._with_notices, work))

    async def why_read_only(self) -> str:
        """Why the store would refuse to change an incident. Empty if it would not."""
        return await self._on_thread(self._why_read_only)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._store.close()

    async def _on_thread(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._with_reader, work))

    def _with_reader(self, work: Callable[[Connection], T]) -> T:
        with self._store.use() as store:
            return work(store.reader())

    def _with_notices(self, work: Callable[[Connection], T], reader: Connection) -> T:
        NOTICES.set(notices_of(reader, self._quiet_after, bool(self._why_read_only(reader))))
        return work(reader)

    def _why_read_only(self, reader: Connection) -> str:
        if time.monotonic() >= self._ask_again_at:
            try:
                is_allowed = may_change_status(reader)
            except StoreError as error:
                # A store that cannot be written just now can often still be read.
                return str(error)
            denial = "the console's ClickHouse user may not write to incident_changes"
            self._refusal = "" if is_allowed else denial
            self._ask_again_at = time.monotonic() + _TRUST_GRANTS_SECONDS
        return self._refusal
