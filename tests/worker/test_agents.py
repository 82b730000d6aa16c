"""The Faust agents and the delivery order, with no broker."""

import asyncio

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from agentweir.worker import agents
from agentweir.worker.agents import BATCHES_IN_FLIGHT, Pipeline
from agentweir.worker.batch import Batch
from agentweir.worker.delivery import Delivery
from agentweir.worker.telemetry.metrics import Metrics
from kafka_support import BROKEN, attack, event

STEPS = ["store_alerts", "send_facts", "send_dead_letters", "store_traffic", "commit"]


class StepError(Exception):
    pass


class Outputs:
    """Notes each step that finishes. ``failing`` fails once, so a later batch could get past."""

    def __init__(self, failing=None, error=StepError):
        self.error = error
        self.finished = []
        self.failing = failing
        self.deliver = Delivery(
            **{name: self._step(name) for name in STEPS}, metrics=Metrics()
        ).deliver

    def _step(self, name):
        async def step(argument):
            await asyncio.sleep(0)
            if name == self.failing:
                self.failing = None
                raise self.error(name)
            self.finished.append((name, argument))
            return []

        return step

    @property
    def names(self):
        return [name for name, _ in self.finished]


@pytest.fixture
def scanner(tiny_rules):
    return Scanner(load_rules(str(tiny_rules)))


def batch(*values, next_offset=1):
    records = [Record(value, f"kafka:logs/0/{offset}") for offset, value in enumerate(values)]
    return Batch(records, {("logs", 0): next_offset}, facts=["a fact"] * (BROKEN in values))


def run(scanner, outputs, batches):
    async def main():
        async with Pipeline(scanner, outputs.deliver) as pipeline:
            try:
                for each in batches:
                    await pipeline.submit(each)
                await pipeline.drain()
            finally:
                for _ in range(100):  # Lets an agent that wrongly goes on show itself.
                    await asyncio.sleep(0)

    asyncio.run(main())


def test_alerts_and_dead_letters_come_before_the_commit(scanner):
    outputs = Outputs()
    run(scanner, outputs, [batch(attack("a"), event("hello"), BROKEN, next_offset=3)])
    assert outputs.names == STEPS
    [alert], _, [letter], traffic, offsets = (argument for _, argument in outputs.finished)
    assert (alert.rule_id, alert.event_id) == ("TEST-001", "a")
    assert (letter.record.data, letter.record.source) == (BROKEN, "kafka:logs/0/2")
    assert [(row.outcome, row.records) for row in traffic] == [("scanned", 2), ("broken", 1)]
    assert offsets == {("logs", 0): 3}


def test_a_batch_from_before_a_rebalance_stores_its_alerts_and_nothing_else(scanner):
    outputs, stale = Outputs(), batch(attack("a"), BROKEN)
    stale.lease.is_over = True
    run(scanner, outputs, [stale])
    assert outputs.names == ["store_alerts"]


def test_quiet_batches_are_only_counted_and_committed_in_order(scanner):
    outputs = Outputs()
    run(scanner, outputs, [batch(event("hello"), next_offset=n) for n in range(20)])
    assert outputs.names == ["store_traffic", "commit"] * 20
    assert outputs.finished[1::2] == [("commit", {("logs", 0): n}) for n in range(20)]


@pytest.mark.parametrize("failing", STEPS)
def test_nothing_follows_a_step_that_failed(scanner, failing):
    outputs = Outputs(failing)
    with pytest.raises(StepError, match=failing):
        run(scanner, outputs, [batch(attack("a"), BROKEN), batch(event("hello"))])
    assert outputs.names == STEPS[: STEPS.index(failing)]


def test_no_offset_passes_a_step_that_a_client_cancelled(scanner):
    outputs = Outputs("store_alerts", asyncio.CancelledError)
    with pytest.raises(AgentweirError, match="the deliver agent was cancelled"):
        run(scanner, outputs, [batch(attack("a")), batch(event("hello"))])
    assert outputs.finished == []


def test_no_offset_passes_a_batch_whose_detection_failed(scanner, monkeypatch):
    scan = scanner.scan

    def scan_or_fail(record):
        if record.data == b"fatal":
            raise StepError("detect")
        return scan(record)

    monkeypatch.setattr(scanner, "scan", scan_or_fail)
    outputs = Outputs()
    with pytest.raises(StepError, match="detect"):
        run(scanner, outputs, [batch(b"fatal"), batch(event("hello"))])
    assert outputs.finished == []


def test_matching_overlaps_a_slow_store_but_only_so_far(scanner):
    async def main():
        store_answers = asyncio.Event()
        async with Pipeline(scanner, lambda _: store_answers.wait()) as pipeline:

            async def feed():
                for _ in range(20):
                    await pipeline.submit(batch(attack("a")))
                await pipeline.drain()

            feeding = asyncio.create_task(feed())
            for _ in range(500):
                await asyncio.sleep(0)
            assert pipeline.tally.events == BATCHES_IN_FLIGHT
            store_answers.set()
            await feeding
            assert pipeline.tally.events == 20

    asyncio.run(main())


def test_other_tasks_run_in_the_middle_of_a_batch(scanner, monkeypatch):
    monkeypatch.setattr(agents, "_TIME_SLICE_SECONDS", -1)

    scan, scanned = scanner.scan, []
    monkeypatch.setattr(scanner, "scan", lambda record: scanned.append(record) or scan(record))

    async def progress_seen():
        seen = set()
        async with Pipeline(scanner, Outputs().deliver) as pipeline:
            await pipeline.submit(batch(*[event("hello")] * 50))
            while pipeline.tally.events < 50:
                seen.add(len(scanned))
                await asyncio.sleep(0)
        return seen

    assert 25 in asyncio.run(progress_seen())


def test_an_undecided_hit_is_logged_and_stored(scanner, monkeypatch, caplog):
    result = scanner.scan(Record(attack("a"), "kafka:logs/0/7"))
    result.hits[0].status = "undecided"
    monkeypatch.setattr(scanner, "scan", lambda _: result)
    outputs = Outputs()
    run(scanner, outputs, [batch(b"{}")])
    assert "TEST-001 is undecided on kafka:logs/0/7" in caplog.text
    assert outputs.finished[0] == ("store_alerts", result.hits)
