"""Runs the checks side by side, so that none can hold up or bring down another."""

import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator

from agentweir.base.errors import AgentweirError
from agentweir.doctor.clickhouse import check_clickhouse
from agentweir.doctor.judge import check_judge
from agentweir.doctor.kafka import check_kafka
from agentweir.doctor.local import check_cache, check_rules
from agentweir.doctor.result import CheckResult, failed, ok
from agentweir.settings import Settings, load_settings
from agentweir.worker.startup import settings_problems

Check = Callable[[Settings], Iterable[CheckResult]]

_SERVER_SECONDS = 45
# The first load pulls and compiles the pack.
_RULES_SECONDS = 300
# A model may have to be fetched or loaded first.
_JUDGE_SECONDS = 300


def run_checks(**flags: str | None) -> Iterator[CheckResult]:
    try:
        settings = load_settings(**flags)
    except (AgentweirError, OSError) as error:
        yield failed("settings", error, "Correct this setting. The other checks depend on it.")
        yield from check_cache()
        return
    problems = [failed("settings", *problem) for problem in settings_problems(settings)]
    yield from problems or [ok("settings", "valid")]
    yield from check_cache()
    running = [
        start_check("kafka", check_kafka, settings, _SERVER_SECONDS),
        start_check("clickhouse", check_clickhouse, settings, _SERVER_SECONDS),
        start_check("rules", check_rules, settings, _RULES_SECONDS),
        start_check("judge", check_judge, settings, _JUDGE_SECONDS),
    ]
    for results in running:
        yield from results


def start_check(
    name: str, check: Check, settings: Settings, seconds: float
) -> Iterator[CheckResult]:
    """Starts a check in a thread. Its results end with a failure if it raises or overruns."""
    found: queue.SimpleQueue[CheckResult | None] = queue.SimpleQueue()
    deadline = time.monotonic() + seconds

    def run() -> None:
        try:
            for result in check(settings):
                found.put(result)
        except Exception as error:
            detail = f"the check stopped: {type(error).__name__}: {error}"
            found.put(failed(name, detail, "Remove that cause, and run doctor again."))
        finally:
            found.put(None)

    def results() -> Iterator[CheckResult]:
        try:
            while result := found.get(timeout=max(deadline - time.monotonic(), 0)):
                yield result
        except queue.Empty:
            remedy = "Check its address, any firewall on the way, and the load on the server."
            yield failed(name, f"no answer within {seconds:g} s", remedy)

    # A daemon, so that a silent server cannot keep the process alive.
    threading.Thread(target=run, daemon=True).start()
    return results()
