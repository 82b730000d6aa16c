"""What the rules that span events cost a real worker: throughput, and memory over many sessions.

Run as ``python -m benchmarks.state``, on Linux. Exits with 1 if a target is missed.
"""

import argparse
import json
import random
import shutil
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ops.rig import Message, Rig, Topic, running_rig

from agentweir.base.paths import shipped
from agentweir.repository.loader import load_rules
from agentweir.rules.model import Rule
from benchmarks.reload import processor_seconds, resident_megabytes
from benchmarks.traffic import as_message, corpus_events, distinct, take

# Provenance takes a fact from most events, and the other methods from few.
_LEAST_SHARES = {"others": 0.6, "all": 0.3}
_MOST_GROWTH_MB = 50
_ROUND_EVENTS = 20_000
_SESSIONS_A_SAMPLE = 25_000


class Subject:
    """One worker, with a topic and a database of its own."""

    def __init__(self, rig: Rig, name: str, rules: Path) -> None:
        self._rig, self._sent = rig, 0
        self._topic = Topic(rig.kafka.setting, name)
        self._topic.create(flush_each_write=False)
        self._process = rig.start_worker(str(rules), rig.clickhouse.url(name), self._topic).process
        rig.wait_until_joined()

    def work_off(self, messages: Sequence[Message]) -> tuple[float, float]:
        """Elapsed and CPU seconds until a backlog, and the facts that it gave, are committed."""
        # Stopped, the worker meets a backlog and not the pace of this sender.
        self._process.send_signal(signal.SIGSTOP)
        try:
            self._topic.send(messages)
            started, used = time.monotonic(), processor_seconds(self._process.pid)
        finally:
            self._process.send_signal(signal.SIGCONT)
        self._sent += len(messages)
        self._rig.wait_for("the input's commit", lambda: self._topic.committed() >= self._sent)
        self._rig.wait_for("the facts' commit", lambda: not self._topic.facts_waiting())
        return time.monotonic() - started, processor_seconds(self._process.pid) - used

    def resident_mb(self) -> float:
        return resident_megabytes(self._process.pid)


def without(is_off: Callable[[Rule], object], copy: Path) -> Path:
    """A copy of the shipped rules, with some switched off."""
    shutil.copytree(shipped("rules"), copy)
    off = [
        {"rule": rule.id, "enabled": False, "reason": "To compare."}
        for rule in filter(is_off, load_rules(copy).rules)
    ]
    (copy / "tuning/zz-benchmark.yaml").write_text(json.dumps({"rules": off}))
    return copy


def compare_throughput(rig: Rig, rounds: int) -> bool:
    """On the same events and in turns, because a shared machine's speed swings."""
    benign = corpus_events("benign.jsonl")
    # Sources differ in cost, so they are mixed, but a session's events stay together.
    benign.sort(key=lambda event: random.Random(event["session_id"]).random())
    events = distinct(benign, "benign")
    folders = {
        "off": without(lambda rule: rule.stateful, rig.folder / "off"),
        "others": without(lambda rule: rule.method == "provenance", rig.folder / "others"),
        "all": shipped("rules"),
    }
    subjects = {name: Subject(rig, name, folder) for name, folder in folders.items()}
    costs: dict[str, list[tuple[float, float]]] = {name: [] for name in subjects}
    for _ in range(1 + rounds):
        messages = take(events, _ROUND_EVENTS)
        for name, subject in subjects.items():
            costs[name].append(subject.work_off(messages))
    rates, count = {}, rounds * _ROUND_EVENTS
    for name, (_warm_up, *timed) in costs.items():
        elapsed, cpu = map(sum, zip(*timed, strict=True))
        rates[name] = count / elapsed
        print(f"{name}: {rates[name]:,.0f} events a second, {cpu / count * 1e6:.0f} µs of CPU each")
    for name, least in _LEAST_SHARES.items():
        print(f"{name}: keeps {rates[name] / rates['off']:.0%} (target: {least:.0%})")
    return all(rates[name] / rates["off"] >= least for name, least in _LEAST_SHARES.items())


def watch_memory(rig: Rig, sessions: int) -> bool:
    """Each session makes one call, which opens a window and a chain."""
    subject, sizes = Subject(rig, "sessions", shipped("rules")), []
    call = {"type": "tool_call", "tool_name": "send_email", "content": "{}"}
    for start in range(0, sessions, _SESSIONS_A_SAMPLE):
        numbers = range(start, min(sessions, start + _SESSIONS_A_SAMPLE))
        subject.work_off([as_message(call | {"session_id": f"session-{n}"}) for n in numbers])
        sizes.append(subject.resident_mb())
    half = max(sizes[: (len(sizes) + 1) // 2])
    print(
        f"Over {sessions:,} sessions: {sizes[0]:.0f} MB at first, at most {half:.0f} in the first "
        f"half and {max(sizes):.0f} in all (target: at most {_MOST_GROWTH_MB} more)."
    )
    return max(sizes) - half <= _MOST_GROWTH_MB


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.state", description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help=f"of {_ROUND_EVENTS:,} events")
    parser.add_argument("--sessions", type=int, default=1_000_000, help="0 skips a part")
    options = parser.parse_args()
    with running_rig() as rig:
        is_fast = options.rounds < 1 or compare_throughput(rig, options.rounds)
        is_bounded = options.sessions < 1 or watch_memory(rig, options.sessions)
    return 0 if is_fast and is_bounded else 1


if __name__ == "__main__":
    sys.exit(main())
