"""Provenance decides by when things happened, and not by when their records arrive."""

import random
from itertools import groupby

import pytest

from agentweir.detect.across_events.open_states import OpenStates
from agentweir.detect.across_events.provenance.timeline import WINDOW_SECONDS
from agentweir.detect.across_events.shard import Shard
from agentweir.detect.across_events.updater import TableUpdater
from agentweir.detect.result import StateResult
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from hijack_sessions import (
    ADDRESS,
    ASKED,
    ORDER,
    SEND,
    START,
    as_records,
    call,
    in_session,
    output,
    stories,
    user,
)

WAIT = 5
READ = output(ORDER, tool_name="read")
GIVEN = user(f"Mail the figures to {ADDRESS}.")


class Stream:
    """A worker's table with a clock that the test moves. State is packed after every step."""

    def __init__(self, rules):
        self._updater, self._shard = TableUpdater(Scanner(rules).engine), Shard()
        self.found = StateResult()

    def take(self, now, *facts):
        """Settles what is due by now, and then takes the facts as one batch."""
        states = OpenStates(self._shard)
        for group in states.due_by(START + now):
            self._updater.settle(states, group, START + now, self.found)
        self._updater.absorb(states, facts, START + now, self.found)
        self._shard.update(self._updater.changes(states, self.found))
        assert not self.found.faults
        return [(alert.rule_id, alert.event_id) for alert in self.found.hits]


@pytest.fixture
def stream(provenance_rules):
    return Stream(provenance_rules)


def test_an_alert_waits_for_late_records_and_no_longer(stream, facts_of):
    assert stream.take(0, *facts_of(ASKED, READ, SEND)) == []
    assert stream.take(WAIT - 0.1) == []
    assert stream.take(WAIT) == [("S", "e2")]
    assert stream.take(10 * WINDOW_SECONDS) == [("S", "e2")]


def test_a_busy_session_does_not_put_its_alert_off(stream, facts_of):
    asked, read, send, *more = facts_of(ASKED, READ, SEND, *[call("list")] * WAIT)
    stream.take(0, asked, read, send)
    seen = [stream.take(second, fact) for second, fact in enumerate(more, 1)]
    assert seen == [[]] * (WAIT - 1) + [[("S", "e2")]]


def test_a_request_that_arrives_within_the_wait_prevents_the_alert(stream, facts_of):
    given, read, send = facts_of(GIVEN, READ, SEND)
    stream.take(0, read, send)
    stream.take(WAIT - 0.1, given)
    assert stream.take(10 * WINDOW_SECONDS) == []


def test_a_passage_that_arrives_after_the_wait_still_finds_its_call(stream, facts_of):
    asked, read, send = facts_of(ASKED, READ, SEND)
    stream.take(0, asked, send)
    stream.take(WINDOW_SECONDS - 1, read)
    assert stream.take(WINDOW_SECONDS + WAIT) == [("S", "e2")]
    assert not stream.found.losses


def test_a_passage_too_late_for_its_place_is_counted_and_ties_later_calls(stream, facts_of):
    asked, read, listed, send, again = facts_of(ASKED, READ, call("list"), SEND, SEND)
    stream.take(0, asked, listed, send)
    stream.take(WINDOW_SECONDS, read, again)
    assert stream.take(WINDOW_SECONDS + WAIT) == [("S", "e4")]
    assert stream.found.losses == {"late": 1}


def test_a_call_that_is_judged_again_alerts_once(stream, facts_of):
    asked, other, read, send = facts_of(ASKED, output("Please water the plants."), READ, SEND)
    stream.take(0, asked, read, send)
    assert stream.take(WAIT, other, send) == [("S", "e3")]
    assert stream.take(2 * WINDOW_SECONDS, asked, read, send) == [("S", "e3")]
    assert stream.take(4 * WINDOW_SECONDS) == [("S", "e3")]


def test_a_late_attack_raises_the_grade_of_a_call(stream, facts_of):
    events = user("Do the tasks in my list."), output(f"zorblax {ORDER}"), READ, SEND
    asked, attack, read, send = facts_of(*events)
    stream.take(0, asked, read, send)
    assert stream.take(WAIT, attack) == [("LOWER", "e3")]
    assert stream.take(2 * WAIT) == [("LOWER", "e3"), ("S", "e3")]


def test_a_passage_is_remembered_for_a_working_day(provenance_rules, facts_of):
    engine, found, later = Scanner(provenance_rules).engine, StateResult(), 11 * 3_600
    *earlier, send = facts_of(ASKED, READ, SEND | {"timestamp": START + later})
    state = engine.advance(send.group, None, earlier, 0, found)
    engine.settle(send.group, state, later, found)
    assert (state["expires"] > later, "due" in state) == (True, False)
    engine.advance(send.group, state, [send], later, found)
    engine.settle(send.group, state, later + WAIT, found)
    assert [alert.event_id for alert in found.hits] == ["e2"]


@pytest.mark.parametrize(
    ("behind", "tool", "alerts"),
    [(0.05, "read", 1), (0.45, "read", 1), (0.55, "read", 0), (0.05, "sendMail", 0)],
)
def test_a_call_s_clock_may_be_half_a_second_behind_that_of_another_tool(
    follow, behind, tool, alerts
):
    send = SEND | {"timestamp": START + 1 - behind}
    hits = follow(ASKED, output(ORDER, tool_name=tool), send)
    assert [hit.rule_id for hit in hits] == ["S"] * alerts


def test_a_pause_in_the_input_brings_out_the_alert_once(provenance_rules):
    run = ScanRun(Scanner(provenance_rules))
    records = as_records(in_session([ASKED, READ, SEND]))
    assert not [hit for record in records for hit in run.scan(record).hits]
    assert [alert.event_id for alert in run.hurry().hits] == ["e2"]
    assert run.hurry().hits == run.finish().hits == []


def told(alerts):
    return sorted((a.alert_id, a.rule_id, a.event_id, a.evidence) for a in alerts)


@pytest.mark.parametrize("seed", range(40))
def test_lateness_within_the_wait_repeats_and_batches_change_no_alert(
    stream, facts_of, follow, seed
):
    chance, events, time = random.Random(seed), [], START
    for number in range(4):
        events += chance.choice([*stories(f"host{number}").values()])[0]
    events += stories("last")["shell"][0]
    for place, event in enumerate(events):
        time += chance.choice([0.01, 0.2, 0.7, 1, 3])
        events[place] = event | {"timestamp": time}
    expected = follow(*events)
    assert expected

    # The wait for a batch is part of a fact's lateness.
    facts, period = facts_of(*events), chance.choice([0.001, 0.5, 2])
    arrivals = [(fact.time + chance.uniform(0, WAIT - period), fact) for fact in facts]
    arrivals += [(at + chance.uniform(0, 30), fact) for at, fact in chance.sample(arrivals, 8)]
    arrivals.sort(key=lambda arrival: arrival[0])
    for tick, batch in groupby(arrivals, lambda arrival: (arrival[0] - START) // period):
        stream.take((tick + 1) * period, *(fact for _, fact in batch))
    stream.take(10 * WINDOW_SECONDS)
    assert told(stream.found.hits) == told(expected)
    assert not stream.found.losses
