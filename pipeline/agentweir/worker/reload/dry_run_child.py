"""The child process of a dry run. It prints an outcome and a reason, as JSON."""

import contextlib
import json
import os
import pickle
import signal
import sys
import threading
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.events.reader import RecordReader
from agentweir.repository.fetch import FetchError
from agentweir.review.gate import deployment_problems
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings
from agentweir.store.deployments import DeploymentOutcome


def verdict(settings: Settings, copy: Path) -> tuple[DeploymentOutcome, str]:
    try:
        # The worker has its reader already, and a log mapping is not the rules' fault.
        build_scanner(settings, copy=copy, reader=RecordReader(), gate=deployment_problems)
    except FetchError as error:
        return DeploymentOutcome.FAILED, str(error)
    except AgentweirError as error:
        return DeploymentOutcome.REJECTED, str(error)
    return DeploymentOutcome.DEPLOYED, ""


def _end_with_the_worker() -> None:
    """Kills this process and its children once the worker has gone.

    The worker holds the other end of standard input, and has no more to write.
    """
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    settings, copy = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    # If memory runs out, Linux is to kill this process and not the worker.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    print(json.dumps(verdict(settings, copy)))


if __name__ == "__main__":
    main()
