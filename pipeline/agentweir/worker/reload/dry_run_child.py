"""The child process of a rehearsal. It prints an outcome and a reason, as JSON."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys
import threading
from pathlib import Path

from agentweir.base.errors import AgentweirError, InvalidFilesError
from agentweir.detect.scanner import Scanner
from agentweir.repository.fetch import FetchError
from agentweir.repository.loader import load_rules, refuse_local_sources
from agentweir.review.gate import deployment_problems
from agentweir.store.deployments import DeploymentOutcome


def verdict(root: Path, local_sources: bool) -> tuple[DeploymentOutcome, str]:
    try:
        if not local_sources:
            refuse_local_sources(root)
        rules = load_rules(root)
        if problems := deployment_problems(rules):
            raise InvalidFilesError(problems)
        Scanner(rules)
    except FetchError as error:
        return DeploymentOutcome.FAILED, str(error)
    except AgentweirError as error:
        return DeploymentOutcome.REJECTED, str(error)
    return DeploymentOutcome.DEPLOYED, ""


def _end_with_the_worker() -> None:
    """The worker holds the other end of standard input, and writes nothing to it."""
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    # If memory runs out, Linux is to kill this process and not the worker.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    print(json.dumps(verdict(Path(sys.argv[1]), "--local-sources" in sys.argv[2:])))


if __name__ == "__main__":
    main()
