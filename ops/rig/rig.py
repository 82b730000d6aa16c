"""Starts Kafka, ClickHouse and workers on loopback, and ends them all on the way out."""

import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from agentweir.base.paths import cache_folder
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.connection import Row
from ops.rig.topic import PARTITIONS, Topic
from ops.stack import ClickHouse, Kafka, StackError

_GIVE_UP_SECONDS = 180


class RigError(Exception):
    """The run could not be carried out as planned, so it shows nothing."""


def environment() -> dict[str, str]:
    """This process's variables without the user's own settings, which could name real servers."""
    others = {k: v for k, v in os.environ.items() if not k.upper().startswith("AGENTWEIR_")}
    return others | {"AGENTWEIR_CACHE": str(cache_folder().resolve())}


class WorkerProcess:
    def __init__(self, folder: Path, variables: dict[str, str]) -> None:
        self.name = folder.name
        self._log = folder / "log"
        folder.mkdir()
        command = [sys.executable, "-m", "agentweir", "worker"]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                command, env=environment() | variables, cwd=folder, stdout=log, stderr=log
            )

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def has_joined(self) -> bool:
        return "assigned " in self.log

    @property
    def state_partitions(self) -> list[str]:
        recoveries = re.findall(r"state recovered: \d+ groups; partitions ([\d, ]*)", self.log)
        return re.findall(r"\d+", recoveries[-1]) if recoveries else []

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Rig:
    def __init__(self, folder: Path, running: ExitStack, *, flush_each_write: bool) -> None:
        self.folder = folder
        self.kafka, self.clickhouse = Kafka(folder / "kafka"), ClickHouse(folder / "clickhouse")
        self.workers: list[WorkerProcess] = []
        """Those that should be running. Take one out before ending it."""
        self._running = running
        self._started = 0
        for service in (self.kafka, self.clickhouse):
            running.callback(service.kill)
            service.start()
        self.topic = Topic(self.kafka.setting, "events")
        self.topic.create(flush_each_write=flush_each_write)
        self._store: Store | None = None

    def start_worker(
        self,
        rules: str | None,
        clickhouse: str | None = None,
        topic: Topic | None = None,
        others: Mapping[str, str] | None = None,
        **settings: str,
    ) -> WorkerProcess:
        """``others`` are variables for its environment that are no settings."""
        self._started += 1
        topic = topic or self.topic
        variables = {
            **(others or {}),
            "AGENTWEIR_KAFKA": self.kafka.setting,
            "AGENTWEIR_TOPICS": topic.name,
            "AGENTWEIR_GROUP": topic.name,
            "AGENTWEIR_CLICKHOUSE": clickhouse or self.clickhouse.setting,
            "AGENTWEIR_RULES": os.path.abspath(rules) if rules and os.path.exists(rules) else rules,
            "AGENTWEIR_METRICS": "127.0.0.1:0",
        }
        variables |= {f"AGENTWEIR_{name.upper()}": value for name, value in settings.items()}
        given = {name: value for name, value in variables.items() if value}
        worker = WorkerProcess(self.folder / f"worker-{self._started}", given)
        self._running.callback(worker.kill)
        self.workers.append(worker)
        return worker

    def query(self, sql: str) -> list[Row]:
        """Only once a worker has made the tables."""
        if self._store is None:
            settings = Settings.model_validate({"clickhouse": self.clickhouse.setting})
            self._store = self._running.enter_context(Store.open(settings, write=False))
        return self._store.query(sql)

    def check_workers(self) -> None:
        for worker in self.workers:
            if (status := worker.process.poll()) is not None:
                raise RigError(f"{worker.name} exited with {status}:\n{worker.log[-4000:]}")

    def wait_for(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _GIVE_UP_SECONDS
        while not condition():
            self.check_workers()
            if time.monotonic() > deadline:
                logs = "".join(f"\n{w.name}:\n{w.log[-2000:]}" for w in self.workers)
                raise RigError(f"waited {_GIVE_UP_SECONDS} s for {what}{logs}")
            time.sleep(0.1)

    def wait_until_joined(self) -> None:
        self.wait_for("the workers to join", lambda: all(w.has_joined for w in self.workers))

    def wait_until_state_is_shared(self) -> None:
        """Waits until each worker has some of the state, and together they have all of it once."""

        def is_shared() -> bool:
            owned = [worker.state_partitions for worker in self.workers]
            numbers = sorted(int(number) for own in owned for number in own)
            return all(owned) and numbers == list(range(PARTITIONS))

        self.wait_for("the workers to share the state", is_shared)

    def wait_until_done(self) -> None:
        """Waits until every record, and then every fact, is committed."""
        self.wait_until_committed(self.topic.size())
        self.wait_for("the facts' commit", lambda: not self.topic.facts_waiting())

    def wait_until_committed(self, records: int) -> None:
        self.wait_for(f"{records:,} commits", lambda: self.topic.committed() >= records)


@contextmanager
def running_rig(*, flush_each_write: bool = False) -> Iterator[Rig]:
    """For a program's main thread. Exits with a message if the run cannot be carried out."""
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    # By default SIGTERM would skip the cleaning up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    try:
        with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
            yield Rig(Path(folder), running, flush_each_write=flush_each_write)
    except (RigError, StackError) as error:
        sys.exit(f"error: {error}")
