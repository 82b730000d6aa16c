"""Has a child process load, test and compile rules, where a crash cannot hurt the worker."""

import asyncio
import contextlib
import json
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE

from agentweir.base.paths import cache_folder
from agentweir.settings import Settings
from agentweir.store.deployments import DeploymentOutcome, NotDeployedError
from agentweir.worker.reload.workspace import Workspace

# Without -P, a worker started inside a rules repository would import Python files from it.
COMMAND = [sys.executable, "-P", "-m", "agentweir.worker.reload.dry_run_child"]


async def dry_run(workspace: Workspace, settings: Settings) -> None:
    """Builds a scanner from the staged rules in a child process.

    Returns if the staged rules are fit to run. The caches then make them quick to load.
    """
    variables = {name: v for name, v in os.environ.items() if not name.startswith("AGENTWEIR_")}
    variables["AGENTWEIR_CACHE"] = str(cache_folder())
    # What a killed child leaves there goes with the next staging.
    variables["TMPDIR"] = str(workspace.scratch.absolute())
    child = await asyncio.create_subprocess_exec(
        *COMMAND,
        env=variables,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        start_new_session=True,
    )
    assert child.stdin
    assert child.stdout
    assert child.stderr
    # Settings hold secrets, so they go through the pipe.
    child.stdin.write(pickle.dumps((settings, workspace.rules)))
    try:
        async with asyncio.timeout(settings.reload_timeout_seconds):
            verdict, complaint = await asyncio.gather(child.stdout.read(), child.stderr.read())
            status = await child.wait()
    except TimeoutError:
        reason = f"checking the rules took over {settings.reload_timeout_seconds:g} s"
        raise NotDeployedError(DeploymentOutcome.FAILED, reason) from None
    finally:
        if child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)  # With any git or npm that it started.
        await child.communicate()
        child.stdin.close()
    if status:
        last_words = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        ending = f"signal {-status}" if status < 0 else f"status {status}"
        reason = f"the process that checks the rules ended with {ending}. {last_words}"
        raise NotDeployedError(DeploymentOutcome.FAILED, reason.strip())
    outcome, reason = json.loads(verdict)
    if outcome != DeploymentOutcome.DEPLOYED:
        raise NotDeployedError(DeploymentOutcome(outcome), reason)
