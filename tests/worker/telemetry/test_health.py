"""Health, latency and the log, with no server."""

import asyncio
import json
import logging
import threading
from types import SimpleNamespace

import pytest
from prometheus_client import generate_latest

from agentweir.base import logs
from agentweir.worker.store_writer import StoreWriter
from agentweir.worker.telemetry import latency
from agentweir.worker.telemetry.health import Health, PartitionProgress


class Watched:
    """A worker that has joined, on a clock of the test's own."""

    def __init__(self):
        self.now, self.store_problem = 0, ""
        self.health = Health(100, lambda: self.store_problem, lambda: self.now)
        self.health.has_rules = True
        self.health.note_joined(True)

    def after(self, seconds, offset=5, lag=1):
        async def turn():
            watching = asyncio.create_task(self.health.watch_event_loop())
            await asyncio.sleep(0)
            watching.cancel()

        self.now += seconds
        asyncio.run(turn())
        self.health.note_progress({("logs", 0): PartitionProgress(offset, lag)})
        return self.health.liveness().status, self.health.readiness().status


@pytest.fixture
def worker():
    return Watched()


def test_only_lag_without_progress_is_a_stall(worker):
    assert worker.after(0, lag=0) == worker.after(500, lag=0) == (200, 200)
    assert worker.after(500) == worker.after(99) == worker.after(99, offset=6) == (200, 200)
    assert worker.after(100, offset=6) == (503, 503)
    assert worker.health.liveness().body == b"stalled: logs/0 has lag and no progress\n"
    assert worker.after(1, offset=7) == (200, 200)


def test_time_spent_on_a_slow_record_is_no_stall(worker):
    worker.after(0)
    worker.health.overtime_seconds = lambda: min(worker.now, 500)
    assert worker.after(500) == worker.after(99) == (200, 200)
    assert worker.after(1) == (503, 503)


def test_state_that_stands_still_is_a_stall_except_in_an_outage(worker):
    worker.health.state_idle_seconds = lambda: worker.now
    assert worker.after(99, lag=0) == (200, 200)
    assert worker.after(1, lag=0) == (503, 503)
    assert b"span events" in worker.health.liveness().body
    worker.health.note_kafka_is_away()
    assert worker.after(99, lag=0) == (200, 200)


def test_an_outage_is_no_stall_even_just_after_it(worker):
    worker.after(0)
    worker.store_problem = "away"
    assert worker.after(500) == (200, 503)
    worker.store_problem = ""
    assert worker.after(1) == (200, 200)
    worker.health.note_kafka_is_away()
    assert worker.health.readiness().body == b"Kafka is unreachable\n"
    assert worker.after(500) == (200, 200)


def test_a_stuck_event_loop_is_a_stall(worker):
    worker.now = 100
    assert worker.health.liveness().body == b"stalled: the event loop does not turn\n"


def test_a_join_that_never_ends_is_a_stall(worker):
    worker.health.note_joined(False)
    assert worker.after(0, lag=0) == (200, 503)
    assert worker.after(100, lag=0) == (503, 503)


def test_a_new_worker_is_alive_and_not_ready():
    health = Health(100, lambda: "")
    assert health.liveness().status == 200
    assert health.readiness().body == b"the rules are not loaded\nthe group is not joined\n"


def test_a_store_that_keeps_a_call_waiting_is_away():
    def wait(_):
        problems.append(writer.problem())
        assert threading.current_thread() is not threading.main_thread()

    problems, writer = [], StoreWriter(SimpleNamespace(writer=object), silence_seconds=-1)
    asyncio.run(writer.run(wait))
    assert problems[0].endswith("does not answer")
    assert writer.problem() == ""


def test_latency_counts_each_record_that_has_a_time(monkeypatch):
    monkeypatch.setattr(latency.time, "time", lambda: 100)
    histogram = latency.Latency()
    histogram.observe_since([98_000, -1, 99_500, 2**62])
    page = generate_latest(histogram).decode()
    for line in ['{le="0.05"} 1.0', '{le="0.5"} 2.0', '{le="2.5"} 3.0', "_count 3.0", "_sum 2.5"]:
        assert line in page


def test_hostile_text_stays_within_one_json_line(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    lines, hostile = [], '"}\n\x1b[2J\u2028\ud800'
    logs.log_to(lines.append, as_json=True)
    logging.getLogger("agentweir.test").warning("saw %s", hostile, extra={"source": "a:1"})
    [line] = lines
    assert line.isascii()
    assert line.isprintable()
    entry = json.loads(line)
    assert (entry["level"], entry["source"]) == ("warning", "a:1")
    assert entry["message"] == f"saw {hostile}"
