"""The measurements of real workers, and of ``scan --store`` on the same records."""

import os
import signal
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import orjson
from ops.rig import Message, Rig, RigError, Topic

from agentweir.detect.scanner import Scanner
from benchmarks.programs import THIS, Program, Run
from benchmarks.reload import processor_seconds

PROBE = "probe"
"""How the ids of the events begin whose alerts are timed."""

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    elapsed: float
    worker: float
    clickhouse: float


class Bench:
    def __init__(
        self,
        rig: Rig,
        scanner: Scanner,
        rules: str | None,
        topic: Topic,
        program: Program = THIS,
        clickhouse: str | None = None,
        **settings: str,
    ) -> None:
        self._rig = rig
        self._topic = topic
        self._rules = os.path.abspath(rules) if rules and os.path.exists(rules) else rules
        self._sent = 0
        # Their alerts are not compared: only on Kafka does an event without a time get one.
        self._stateful = {rule.id for rule in scanner.rules.rules if rule.stateful}
        self._start_worker = partial(
            rig.start_worker, rules, clickhouse, topic, program.variables, **settings
        )
        self._workers = [self._start_worker().process]
        rig.wait_until_joined()

    def add_worker(self) -> None:
        self._workers.append(self._start_worker().process)
        self._rig.wait_until_joined()
        if self._stateful:
            self._rig.wait_until_state_is_shared()

    def scan(self, messages: Sequence[Message]) -> tuple[float, int]:
        """The CPU seconds of ``scan --store``, less its start-up, and how many alerts it found."""
        starting, whole = self._scan(messages[:1]), self._scan(messages)
        rule_ids = (orjson.loads(line)["rule_id"] for line in whole.output.splitlines())
        return whole.seconds - starting.seconds, sum(id not in self._stateful for id in rule_ids)

    def _scan(self, messages: Sequence[Message]) -> Run:
        file = self._rig.folder / "events.jsonl"
        file.write_bytes(b"".join(message.value + b"\n" for message in messages))
        rules = ["--rules", self._rules] if self._rules else []
        command = ["scan", "--format=json", "--jobs=1", "--store", *rules, file]
        return THIS.run(command, clickhouse=self._rig.clickhouse.url("scanned"))

    def work_off(self, messages: Sequence[Message], alerts: int | None) -> Cost:
        """Seconds for a backlog, which must leave this many new alerts in the store, if given."""
        stored = self._stored()
        # Stopped, the worker meets a backlog and not the pace of this sender.
        self._signal(signal.SIGSTOP)
        try:
            self._topic.send(messages)
            before = self._clocks()
        finally:
            self._signal(signal.SIGCONT)
        committed_at = self._await_commit(messages)
        _, *used = (now - then for now, then in zip(self._clocks(), before, strict=True))
        cost = Cost(committed_at - before[0], *used)
        if (new := self._stored() - stored) != alerts and alerts is not None:
            raise RigError(f"the worker stored {new:,} alerts where scan found {alerts:,}")
        return cost

    def latencies(
        self, messages: Sequence[Message], probes: dict[str, int], rate: float
    ) -> list[float]:
        """``probes`` gives the place in ``messages`` of each timed event.

        The clock starts when an event is due, so a sender that falls behind hides no delay.
        """
        sql = f"SELECT DISTINCT event_id FROM alerts WHERE startsWith(event_id, '{PROBE}')"
        seen: dict[str, float] = {}
        start = time.monotonic() + 0.5
        deadline = start + len(messages) / rate + 60
        with ThreadPoolExecutor(1) as thread:
            sending = thread.submit(self._topic.send, messages, rate, start)
            while len(seen) < len(probes):
                rows, now = self._rig.query(sql), time.monotonic()
                for name in probes.keys() & {row["event_id"] for row in rows}:
                    seen.setdefault(name, now)
                self._rig.check_workers()
                if now > deadline:
                    raise RigError(f"only {len(seen)} of {len(probes)} timed alerts arrived")
                time.sleep(_POLL_SECONDS)
            sending.result()
        self._await_commit(messages)
        return [seen[name] - start - place / rate for name, place in probes.items()]

    def _signal(self, number: int) -> None:
        for worker in self._workers:
            worker.send_signal(number)

    def _await_commit(self, messages: Sequence[Message]) -> float:
        """Says when the records were committed. Their facts are only after a lull."""
        self._sent += len(messages)
        self._rig.wait_for("the commit", lambda: self._topic.committed() >= self._sent)
        committed_at = time.monotonic()
        self._rig.wait_for("the facts to be handled", lambda: not self._topic.facts_waiting())
        return committed_at

    def _stored(self) -> int:
        rows = self._rig.query("SELECT rule_id, count() AS alerts FROM alerts GROUP BY rule_id")
        return sum(int(row["alerts"]) for row in rows if row["rule_id"] not in self._stateful)

    def _clocks(self) -> tuple[float, float, float]:
        if (clickhouse := self._rig.clickhouse.pid) is None:
            raise RigError("ClickHouse has exited")
        workers = sum(processor_seconds(worker.pid) for worker in self._workers)
        return time.monotonic(), workers, processor_seconds(clickhouse)
