import json
import random

import msgspec
import orjson
import pytest
from stateful_rules import START, behavioural, calls, event

from agentweir.detect.across_events.model import Fact
from agentweir.detect.result import StateResult
from agentweir.detect.run import ScanRun
from agentweir.events.model import Record


def measured(*values, start=0):
    return [event(start + n, metrics={"m": value}) for n, value in enumerate(values)]


def test_one_burst_alerts_once_in_any_order_and_when_replayed(scanner_for, run):
    scanner = scanner_for(behavioural(threshold=100, cooldown="5m"))
    burst, ids = calls(150), set()
    for seed in range(5):
        [hit] = run(scanner, burst * 2)
        ids.add(hit.alert_id)
        random.Random(seed).shuffle(burst)
    assert len(ids) == 1
    assert run(scanner, calls(100) * 3) == []
    assert run(scanner, calls(75) + calls(75, session="other")) == []
    assert run(scanner, calls(150, kind="llm_input")) == []


def test_windows_slide_and_cool_down(scanner_for, run):
    scanner = scanner_for(behavioural(threshold=3, cooldown="5m"))
    assert len(run(scanner, calls(4, every=10, start=45))) == 1
    assert run(scanner, calls(40, every=20)) == []
    assert len(run(scanner, calls(4) + calls(4, start=200) + calls(4, start=400))) == 2


def test_counts_agree_with_brute_force(scanner_for, run):
    scanner, chance = scanner_for(behavioural(threshold=5)), random.Random(1)
    for _ in range(200):
        seconds = chance.sample(range(400), chance.randint(4, 16))
        expected = any(sum(end - 60 < s <= end for s in seconds) > 5 for end in seconds)
        assert bool(run(scanner, [event(second) for second in seconds])) is expected


@pytest.mark.parametrize(
    ("spec", "hit", "miss"),
    [
        ({"aggregation": "sum", "threshold": 10}, [5, "6"], [5, 5, "many"]),
        ({"aggregation": "avg", "operator": "gte", "threshold": 4, "min_events": 2}, [2, 6], [9]),
        ({"aggregation": "max", "operator": "eq", "threshold": 7}, [1, 7], [8, 7]),
        ({"aggregation": "distinct_count", "threshold": 2}, "abc", "abab"),
        ({"aggregation": "rate", "threshold": 0.05}, [0] * 4, [0] * 3),
        ({"aggregation": "avg", "operator": "lt", "threshold": 1, "min_events": 2}, [1, 0], [0, 2]),
        ({"aggregation": "max", "operator": "lte", "threshold": 1}, [1], [2]),
    ],
)
def test_aggregations_and_operators(scanner_for, run, spec, hit, miss):
    scanner = scanner_for(behavioural(**spec))
    assert (len(run(scanner, measured(*hit))), run(scanner, measured(*miss))) == (1, [])


@pytest.mark.parametrize(
    ("baseline", "quiet", "loud"),
    [
        ({"source": "fixed", "value": 10}, 30, 31),
        ({"source": "rolling_mean", "lookback": "P1D"}, 30, 31),
        ({"source": "rolling_mean", "deviation_unit": "stddev"}, 14, 15),
        ({"source": "historical_percentile", "percentile": 90}, 36, 37),
    ],
)
def test_baselines(scanner_for, run, baseline, quiet, loud):
    spec = {"aggregation": "sum", "operator": "deviation_from_baseline", "threshold": 2}
    scanner = scanner_for(behavioural(**spec, baseline=baseline))
    usual = [event(n * 120, metrics={"m": value}) for n, value in enumerate([12, 8, 12, 8])]
    assert run(scanner, usual + measured(quiet, start=1200)) == []
    assert len(run(scanner, usual + measured(loud, start=1200))) == 1


def test_a_call_counts_once_in_any_log_format(scanner_for, run):
    scanner = scanner_for(behavioural(threshold=2))

    def span(n):
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "f"}
        attributes |= {"session.id": "s", "gen_ai.tool.call.result": "done"}
        entry = {
            "traceId": "t",
            "spanId": f"{n}",
            "startTimeUnixNano": START,
            "attributes": attributes,
        }
        return {"resourceSpans": [{"scopeSpans": [{"spans": [entry]}]}]}

    def hook(n):
        named = {"hook_event_name": "PreToolUse", "tool_name": "f", "tool_use_id": n}
        return named | {"session_id": "s", "timestamp": START}

    def exchange(n):
        return event(n, "mcp_exchange", tool_name="f")

    for record in (span, hook, exchange):
        assert [len(run(scanner, map(record, range(count)))) for count in (2, 3)] == [0, 1]
    turns = [
        {"role": "assistant", "tool_calls": [{"id": n, "function": {"name": "f"}}]} for n in "abc"
    ]
    history = [message for turn in turns for message in (turn, {"role": "tool", "content": "ok"})]
    assert run(scanner, [{"messages": history, "session_id": "s", "timestamp": START}]) == []


def test_events_without_a_time_have_no_rate(scanner_for, run):
    assert run(scanner_for(behavioural(threshold=2)), calls(9, timestamp=None)) == []


def test_tuning_applies(scanner_for, run):
    written = behavioural(threshold=2)
    [hit] = run(scanner_for(written, tuning=[{"rule": "S", "shadow": True}]), calls(3))
    assert (hit.status, hit.evidence) == ("shadow", "count of m was 3 in 60 s (gt 2)")
    assert (
        run(scanner_for(written, exceptions=[{"agent": "batch"}]), calls(3, agent_id="batch")) == []
    )


def losses_of(scanner, records):
    started = ScanRun(scanner)
    for record in records:
        started.scan(Record(json.dumps(record).encode(), "t"))
    return started.finish().losses


def test_state_is_bounded_and_losses_are_counted(scanner_for, monkeypatch):
    scanner = scanner_for(behavioural(threshold=100))
    monkeypatch.setattr("agentweir.detect.run._OPEN_BYTES", 5000)
    assert losses_of(scanner, [*calls(2000, every=5), event(1.5)]) == {"late": 1}
    monkeypatch.setattr("agentweir.detect.run._PACKED_BYTES", 4000)
    losses = losses_of(scanner, [event(1, session=n + 1) for n in range(100)])
    assert 80 < losses["evicted_group"] < 100


def test_state_and_facts_survive_json_and_a_far_future_event(scanner_for):
    scanner = scanner_for(behavioural(threshold=100))
    state, found = None, StateResult()
    for record in [*calls(300, every=2), event(10**9), *calls(101, start=700)]:
        [fact] = scanner.scan(Record(json.dumps(record).encode(), "t")).facts
        fact = Fact.from_json(orjson.loads(msgspec.json.encode(fact)))
        state = orjson.loads(
            orjson.dumps(scanner.engine.advance(fact.group, state, [fact], 0, found))
        )
    assert (len(found.hits), found.losses.get("late")) == (1, None)
