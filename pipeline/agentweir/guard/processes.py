"""Runs slow work in child processes that have the same rules, so that no decision waits for it."""

import multiprocessing
import os
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from pathlib import Path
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
    key: DigestKey
    rules_file: Path
    """Rules are too large for the pipe to a child: the guard would wait until it had started."""

    def save_rules(self, rules: RuleSet) -> None:
        draft = self.rules_file.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(rules))
        draft.replace(self.rules_file)


_setup: list[Setup] = []


def child_setup() -> Setup:
    return _setup[0]


@cache
def child_rules() -> RuleSet:
    rules: RuleSet = pickle.loads(child_setup().rules_file.read_bytes())
    return rules


class ChildProcesses:
    """Starts each child only when it is needed. Any thread may use it."""

    def __init__(self, setup: Setup, most: int) -> None:
        # Or a child would import Python files from the current folder.
        os.environ["PYTHONSAFEPATH"] = "1"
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

    def renew(self) -> None:
        """Later work goes to new children, which read the rules anew. The old finish theirs."""
        with self._lock:
            self._pool.shutdown(wait=False)
            self._pool = self._new_pool()

    def end_with_the_process(self, *, at_once: bool) -> None:
        """A thread that submits more work waits for ever. ``at_once`` kills all the children."""
        self._lock.acquire()
        for child in multiprocessing.active_children() if at_once else ():
            child.kill()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        # A fork would copy the locks that the other threads hold.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._most, context, _begin, (self._setup,))


def _begin(setup: Setup) -> None:
    follow_parent()
    os.nice(_NICENESS)
    _setup.append(setup)
