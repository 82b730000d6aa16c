"""Runs slow work in child processes that have the same rules, so that no decision waits for it."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from agentweir.base.digest_key import DigestKey
from agentweir.rules.model import RuleSet
from agentweir.scanning.pool import follow_parent
from agentweir.settings import Settings

T = TypeVar("T")
Given = TypeVarTuple("Given")

_NICENESS = 10


class Setup(NamedTuple):
    settings: Settings
    rules: RuleSet
    key: DigestKey


_setup: list[Setup] = []


def child_setup() -> Setup:
    return _setup[0]


class ChildProcesses:
    """Starts each child only when it is needed. Any thread may use it."""

    def __init__(self, setup: Setup, most: int) -> None:
        self._setup, self._most = setup, most
        self._lock = threading.Lock()
        self._pool = self._new_pool()

    def submit(self, function: Callable[[*Given], T], *given: *Given) -> Future[T]:
        arguments: tuple[Any, ...] = given
        with self._lock:
            try:
                return self._pool.submit(function, *arguments)
            except BrokenExecutor:
                self._pool = self._new_pool()
                return self._pool.submit(function, *arguments)

    def follow(self, rules: RuleSet) -> None:
        """Later work goes to new children. The old ones finish theirs."""
        with self._lock:
            self._setup = self._setup._replace(rules=rules)
            self._pool.shutdown(wait=False)
            self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        # A fork would copy the locks that the other threads hold.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._most, context, _begin, (self._setup,))


def _begin(setup: Setup) -> None:
    follow_parent()
    os.nice(_NICENESS)
    _setup.append(setup)
