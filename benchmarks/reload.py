"""Times reloads on two real workers, and checks that memory is flat over many.

Run as ``python -m benchmarks.reload``, on Linux. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ops.stack import ClickHouse, Kafka

from agentweir.events.model import Record
from agentweir.kafka.clients import ensure_topics
from agentweir.kafka.produce import produce
from agentweir.repository.loader import pull_sources
from agentweir.repository.sources import pulled_pack
from agentweir.settings import Settings
from agentweir.store import Store

_POLL_SECONDS = 0.2
_GIVE_UP_SECONDS = 300
_WARM_UP_RELOADS = 20
_MOST_GROWTH_MB = 20


class Bench:
    """A rules repository that pins the whole pack, and the workers that follow it."""

    def __init__(self, folder: Path, settings: Settings, store: Store) -> None:
        self.folder = folder
        self.team, self.upstream = folder / "team", folder / "upstream"
        self.workers: list[subprocess.Popen[bytes]] = []
        self._settings = settings
        self._store = store
        shutil.copytree(pulled_pack(), self.upstream / "rules")
        # The pins made here are of no use in the user's own cache.
        os.environ["AGENTWEIR_CACHE"] = str(folder / "cache/author")
        self.change_local_rule(0)
        self.pin()

    def change_local_rule(self, number: int) -> None:
        condition = {"field": "content", "operator": "regex", "value": f"canary|version{number}x"}
        rule = {
            "id": "BENCH-1",
            "title": "Fires on every event of the benchmark",
            "severity": "low",
            "agent_source": {"type": "llm_io"},
            "detection": {"conditions": [condition]},
            "test_cases": {"true_positives": [{"input": "canary", "expected": "triggered"}]},
        }
        (self.team / "local").mkdir(parents=True, exist_ok=True)
        (self.team / "local/canary.yaml").write_text(json.dumps(rule))

    def change_tuning(self) -> None:
        entry = {"rule": "BENCH-1", "severity": "high", "reason": "To time a reload."}
        (self.team / "tuning").mkdir()
        (self.team / "tuning/bench.yaml").write_text(json.dumps({"rules": [entry]}))

    def move_pin(self) -> None:
        """The worst case: every file differs, and no compiled pattern can be used again."""
        for path in self.upstream.rglob("*.yaml"):
            path.write_bytes(path.read_bytes() + b"\n# The next release.\n")
        self.pin()
        for compiled in (self.folder / "cache").glob("*/compiled"):
            shutil.rmtree(compiled)

    def pin(self) -> None:
        pack = {"name": "pack", "git": self.upstream.as_uri(), "ref": commit(self.upstream)}
        sources = [pack, {"name": "local", "folder": "local"}]
        (self.team / "ruleset.yaml").write_text(json.dumps({"sources": sources}))
        pull_sources(self.team)

    @contextmanager
    def worker(self, clickhouse: str) -> Iterator[None]:
        """With a cache of its own, as on another machine."""
        name = f"worker-{len(self.workers)}"
        variables = {
            "AGENTWEIR_KAFKA": ",".join(self._settings.kafka),
            "AGENTWEIR_CLICKHOUSE": clickhouse,
            "AGENTWEIR_RULES": self.team.as_uri(),
            "AGENTWEIR_RULES_LOCAL_SOURCES": "true",
            "AGENTWEIR_RELOAD_SECONDS": str(_POLL_SECONDS),
            "AGENTWEIR_METRICS": "off",
            "AGENTWEIR_CACHE": str(self.folder / "cache" / name),
        }
        command = [sys.executable, "-m", "agentweir", "worker"]
        with (
            (self.folder / f"{name}.log").open("wb") as log,
            subprocess.Popen(command, env=os.environ | variables, stderr=log) as process,
        ):
            self.workers.append(process)
            try:
                yield
            finally:
                process.terminate()

    def push(self) -> float:
        """Seconds until every worker runs the commit and an alert that names it can be queried."""
        version, started = commit(self.team), time.monotonic()
        sql = """SELECT
            (SELECT uniqExact(worker) FROM deployments
             WHERE ruleset = {version:String} AND outcome = 'deployed') AS workers,
            (SELECT count() FROM alerts WHERE ruleset = {version:String}) AS alerts"""
        while time.monotonic() - started < _GIVE_UP_SECONDS:
            [seen] = self._store.query(sql, {"version": version})
            if seen["workers"] == len(self.workers) and seen["alerts"]:
                return time.monotonic() - started
            if any(worker.poll() is not None for worker in self.workers):
                break
            time.sleep(0.2)
        logs = "".join(path.read_text() for path in self.folder.glob("*.log"))
        raise SystemExit(f"{version} did not take effect:\n{logs}")


def commit(folder: Path) -> str:
    git = ["git", "-C", str(folder), "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-q"], ["add", "--all"], ["commit", "-qm", "Change the rules"]):
        subprocess.run([*git, *arguments], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@contextmanager
def traffic(settings: Settings) -> Iterator[None]:
    ended = threading.Event()

    def records() -> Iterator[Record]:
        for number in itertools.takewhile(lambda _: not ended.wait(0.05), itertools.count()):
            event = {"type": "llm_input", "id": str(number), "content": f"canary {number}"}
            yield Record(json.dumps(event).encode(), "benchmark")

    asyncio.run(ensure_topics(settings, settings.topics))
    sender = threading.Thread(target=produce, args=(records(), settings, settings.topics[0], print))
    sender.start()
    try:
        yield
    finally:
        ended.set()
        sender.join()


def resident_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def processor_seconds(pid: int) -> float:
    """With those of its finished children. Unlike elapsed time, it holds on a busy machine."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def report(what: str, measured: float, most: float, unit: str) -> bool:
    load = f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    print(f"{what}: {measured:.1f} {unit} (at most {most:g}; {load})", flush=True)
    return measured <= most


def time_changes(bench: Bench) -> list[bool]:
    changes: list[tuple[str, Callable[[], None], float]] = [
        ("A local rule", lambda: bench.change_local_rule(-1), 10),
        ("Tuning", bench.change_tuning, 10),
        ("A moved pin", bench.move_pin, 60),
    ]
    met = []
    for what, change, target in changes:
        change()
        before = processor_seconds(bench.workers[0].pid)
        met.append(report(f"{what}, from push to effect", bench.push(), target, "s"))
        spent = processor_seconds(bench.workers[0].pid) - before
        print(f"  processor time of one worker meanwhile: {spent:.1f} s", flush=True)
    return met


def watch_memory(bench: Bench, reloads: int) -> bool:
    sizes = []
    for number in range(1, reloads + 1):
        bench.change_local_rule(number)
        bench.push()
        sizes.append(resident_megabytes(bench.workers[0].pid))
        if number % 10 == 0:
            print(f"after {number} reloads: {sizes[-1]:.0f} MB", flush=True)
    growth = max(sizes[-_WARM_UP_RELOADS:]) - max(sizes[:_WARM_UP_RELOADS])
    what = f"Peak of the last {_WARM_UP_RELOADS} of {reloads} reloads over that of the first"
    return report(what, growth, _MOST_GROWTH_MB, "MB")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reload", description=__doc__)
    parser.add_argument("--only", choices=["time", "memory"])
    parser.add_argument("--reloads", type=int, default=200)
    options = parser.parse_args()
    if options.reloads < 2 * _WARM_UP_RELOADS:
        parser.error(f"--reloads must be at least {2 * _WARM_UP_RELOADS}")
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        kafka, clickhouse = Kafka(folder / "kafka"), ClickHouse(folder / "clickhouse")
        for service in (kafka, clickhouse):
            running.callback(service.kill)
            service.start()
        url = clickhouse.url("reload")
        settings = Settings.model_validate({"kafka": kafka.setting, "clickhouse": url})
        bench = Bench(folder, settings, running.enter_context(Store.open(settings, write=True)))
        running.enter_context(traffic(settings))
        commit(bench.team)
        running.enter_context(bench.worker(url))
        met = []
        with ExitStack() as second:
            if options.only != "memory":
                second.enter_context(bench.worker(url))
            bench.change_local_rule(-2)
            bench.push()
            met += time_changes(bench) if options.only != "memory" else []
        del bench.workers[1:]
        met += [watch_memory(bench, options.reloads)] if options.only != "time" else []
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
