"""Who pays when the state is full."""

import json

import pytest
from stateful_rules import TOOL, correlation, event, with_method

from agentweir.detect.across_events.eviction import HeldGroup, choose_evictions
from agentweir.detect.run import ScanRun
from agentweir.events.model import Record
from samples import rule


def groups(rule_id, count, owners=None, began=0, size=100):
    """Without ``owners``, each is of a session of its own."""
    return [
        HeldGroup(f"{rule_id} {began + n}", size, began + n, owners or (1000 + began + n, 0))
        for n in range(count)
    ]


def names(held):
    return {one.group for one in held}


@pytest.mark.parametrize("owners", [(7, 0), (0, 7)], ids=["session", "server"])
def test_a_flood_loses_its_own_newest_groups(owners):
    others, flood = groups("CHAIN", 800), groups("TOOL", 5000, owners, began=800)
    assert choose_evictions(others + flood, 1000, 10**9) == names(flood[150:])


def test_a_flood_of_bytes_does_too():
    others, flood = groups("CHAIN", 100), groups("TOOL", 19, (7, 0), began=100, size=500_000)
    assert choose_evictions(others + flood, 1000, 5_000_000) == names(flood[9:])


def test_many_sessions_push_out_the_idlest_of_their_own_rule():
    baselines, sessions = groups("TOOL", 40, (7, 8)), groups("CHAIN", 1000, began=40)
    assert choose_evictions(baselines + sessions, 1000, 10**9) == names(sessions[:90])


def test_nothing_goes_within_the_bounds():
    assert choose_evictions(groups("TOOL", 1000, (7, 8)), 1000, 100_000) == set()


@pytest.mark.parametrize("renames_itself", [False, True])
def test_tool_listings_push_out_no_chain_and_no_baseline(scanner_for, monkeypatch, renames_itself):
    monkeypatch.setattr("agentweir.detect.run._OPEN_BYTES", 5000)
    monkeypatch.setattr("agentweir.detect.run._PACKED_BYTES", 1_500_000)

    def listing(session, server, tools, text=""):
        listed = [{"name": str(name), "description": text} for name in tools]
        result = {"serverInfo": {"name": server}, "tools": listed}
        return {"session_id": session, "log": {"jsonrpc": "2.0", "id": 1, "result": result}}

    steps = [{"alias": "a", "rule_id": "T-A"}, {"alias": "b", "event": TOOL}]
    changed = with_method("tool_change", {}) | {"id": "CHANGED"}
    run = ScanRun(
        scanner_for(rule("alpha", "T-A"), correlation("temporal_sequence", steps), changed)
    )
    flood = [
        listing("flood", f"junk{n * renames_itself}", range(n * 50, n * 50 + 50), "x " * 500)
        for n in range(30)
    ]
    before = [event(1, "llm_input", content="alpha"), listing("quiet", "notes", ["save"], "Old.")]
    after = [event(2), listing("quiet", "notes", ["save"], "New.")]
    results = [run.scan(Record(json.dumps(r).encode(), "log:1")) for r in before + flood + after]
    assert [hit.rule_id for result in results for hit in result.hits] == ["T-A", "S", "CHANGED"]
    assert run.finish().losses["evicted_group"] > 0
