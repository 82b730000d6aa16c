"""Checks a worker's settings, opens its servers, and starts one process or several."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from agentweir.base import logs
from agentweir.base.cores import usable_cores
from agentweir.base.digest_key import Keyring
from agentweir.base.errors import DEBUG_HINT, AgentweirError, is_debugging
from agentweir.base.text import visible
from agentweir.judge.choice import build_judge, judge_address
from agentweir.kafka.clients import ensure_topics, worker_topics
from agentweir.notify.service import Notifier
from agentweir.scanning.builder import build_reader
from agentweir.scanning.keys import keys_for_topics
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.location import Folder, locate
from agentweir.worker.state.topics import internal_name
from agentweir.worker.supervisor import supervise

log = logging.getLogger(__name__)


class SettingsProblem(NamedTuple):
    cause: str
    remedy: str


def settings_problems(settings: Settings) -> Iterator[SettingsProblem]:
    """Everything in valid settings that a worker refuses. ``doctor`` reports the same list."""
    for topic, role, harm in (
        (settings.dead_letter_topic, "dead-letter", "send its records round for ever"),
        (settings.alerts_topic, "alerts", "alert on its own alerts"),
        (settings.key_topic, "key", "take the digest key for a log record"),
    ):
        if topic in settings.topics:
            cause = f"{topic!r} is the {role} topic; a worker that read it would {harm}"
            yield SettingsProblem(cause, "Take it out of AGENTWEIR_TOPICS.")
    for check, remedy in (
        (build_reader, "Correct log_format or log_mapping."),
        (Notifier, "Correct the notifications file, or unset AGENTWEIR_NOTIFICATIONS."),
        (build_judge, "Correct the judge's settings, or unset AGENTWEIR_JUDGE."),
        (_check_processes, "Set AGENTWEIR_PROCESSES to 1, or name a ClickHouse server."),
    ):
        try:
            check(settings)
        except (AgentweirError, OSError) as error:
            yield SettingsProblem(str(error), remedy)


def run_workers(settings: Settings) -> None:
    """Runs until SIGTERM or SIGINT. Exits with status 2 after logging a fatal error."""
    with _logging_fatal_errors(settings):
        if causes := [problem.cause for problem in settings_problems(settings)]:
            raise AgentweirError("; ".join(causes))
        if (processes := _processes(settings)) == 1:
            _run_one(settings, 0)
            return
        # A wrong address fails here, once, and not in every child again and again.
        _open_servers(settings)[1].close()
        supervise(partial(_run_one, settings), processes)


def _run_one(settings: Settings, number: int) -> None:
    # Faust takes a while to import, and neither `doctor` nor a supervisor needs it.
    from agentweir.worker.worker import run_until_signalled

    with _logging_fatal_errors(settings):
        notifier = Notifier(settings)
        # The servers come first, so that a wrong address does not wait for the rules to compile.
        keys, store = _open_servers(settings)
        with store:
            run_until_signalled(settings, keys, build_reader(settings), store, notifier, number)


def _processes(settings: Settings) -> int:
    return settings.processes or usable_cores()


def _check_processes(settings: Settings) -> None:
    if (processes := _processes(settings)) > 1 and isinstance(locate(settings), Folder):
        raise AgentweirError(
            f"{processes} processes cannot share the embedded engine. `make stack` starts "
            "a server, and AGENTWEIR_CLICKHOUSE names it"
        )


def _open_servers(settings: Settings) -> tuple[Keyring, Store]:
    """Creates the missing topics, fetches the digest key, and opens the store."""
    # A failure here ends the worker with one clear line, which the libraries' own would bury.
    logs.silence_libraries()
    candidates = [internal_name(settings, "candidates")] if judge_address(settings) else []
    asyncio.run(ensure_topics(settings, worker_topics(settings) + candidates))
    keys = keys_for_topics(settings)
    store = Store.open(settings, write=True)
    _start_log(settings)
    return keys, store


def _start_log(settings: Settings) -> None:
    def write_line(line: str) -> None:
        # One write, since several processes share the stream.
        print(visible(line) + "\n", end="", file=sys.stderr, flush=True)

    logs.log_to(write_line, as_json=settings.json_logs)


@contextmanager
def _logging_fatal_errors(settings: Settings) -> Iterator[None]:
    """Starts the log, and makes the error that ends a worker an entry of it like any other."""
    _start_log(settings)
    try:
        yield
    except (AgentweirError, OSError) as error:
        log.error("%s", error)
        sys.exit(2)
    except Exception as error:
        if is_debugging():
            raise
        log.error("unexpected %r. %s", error, DEBUG_HINT)
        sys.exit(2)
