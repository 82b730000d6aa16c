"""Runs several workers as child processes, and replaces one that dies."""

import contextlib
import logging
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from agentweir.base.errors import AgentweirError
from agentweir.base.retry import backoff_seconds

log = logging.getLogger(__name__)

Work = Callable[[int], object]
"""Takes the child's number. It must survive pickling."""

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import be_child; be_child()"]
_POLL_SECONDS = 0.1
_KILL_AFTER_SECONDS = 9.5
_SETTLED_SECONDS = 60
_HOPELESS_FAILURES = 3


class _Child:
    def __init__(self, number: int, work: Work) -> None:
        self.failures = 0
        self._number = number
        self._work = work
        self._restarts = 0
        self._start()

    def _start(self) -> None:
        self._started_at, self._restart_at = time.monotonic(), math.inf
        # Settings hold secrets, so they go through a pipe. Its closing tells of our death.
        self.process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, bufsize=0)
        assert self.process.stdin
        self._lifeline = self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._lifeline.write(pickle.dumps((self._work, self._number)))
        fields = {"child": self._number, "child_pid": self.process.pid}
        log.info("started worker %d as process %d", *fields.values(), extra=fields)

    def keep_alive(self) -> None:
        now, status = time.monotonic(), self.process.poll()
        if now >= self._restart_at:
            self._start()
        elif status is None:
            if self.failures and now - self._started_at > _SETTLED_SECONDS:
                self.failures = 0
        elif self._restart_at == math.inf:
            self._lifeline.close()
            self.failures = self.failures + 1 if status > 0 else 0
            if now - self._started_at > _SETTLED_SECONDS:
                self._restarts = 0
            self._restarts += 1
            delay = backoff_seconds(self._restarts)
            self._restart_at = now + delay
            ending = f"signal {-status}" if status < 0 else f"status {status}"
            message = "worker %d ended with %s; starting another in %.1f s"
            log.error(message, self._number, ending, delay, extra={"child": self._number})

    def wait(self, deadline: float) -> bool:
        """Waits for the child, and kills it at the deadline. Returns whether it ended cleanly."""
        if self._restart_at < math.inf:
            return True
        try:
            status = self.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            log.error("worker %d did not stop; killing it", self._number)
            self.process.kill()
            status = self.process.wait()
        self._lifeline.close()
        # One that is still starting has no handler yet, and nothing to finish.
        return status in (0, -signal.SIGTERM, -signal.SIGINT)


def supervise(work: Work, processes: int) -> None:
    """Keeps the children running until SIGTERM or SIGINT, and returns once all have ended."""
    endings: list[int] = []
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda number, _: endings.append(number))
    children = [_Child(number, work) for number in range(processes)]
    try:
        while not endings:
            for child in children:
                child.keep_alive()
            if all(child.failures >= _HOPELESS_FAILURES for child in children):
                raise AgentweirError("every worker keeps failing, for the reasons above")
            time.sleep(_POLL_SECONDS)
    finally:
        deadline = time.monotonic() + _KILL_AFTER_SECONDS
        for child in children:
            child.process.terminate()
        in_good_order = [child.wait(deadline) for child in children]
    if not all(in_good_order):
        raise AgentweirError("a worker did not stop in good order; its batches will be read again")


def be_child() -> None:
    work, number = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        work(number)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    # The handler runs on the event loop, which may be stuck.
    time.sleep(_KILL_AFTER_SECONDS)
    os._exit(2)
