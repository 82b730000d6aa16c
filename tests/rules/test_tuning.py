import json

import pytest

from agentweir.base.errors import InvalidFilesError
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from agentweir.review.gate import deployment_problems
from agentweir.rules.tuner import reference
from samples import condition, rule, write_repository

TWO = [condition("needle"), condition("pin")]
PROMPT = {"type": "llm_input", "content": "needle", "agent_id": "bot-1"}
OUTPUT = {"type": "tool_response", "content": "needle", "tool_name": "wiki"}


@pytest.fixture
def scan(tmp_path):
    def scan(event, written=None, **tuning):
        other = rule("never", "T-2")
        rules = load_rules(write_repository(tmp_path, written or rule(TWO), other, **tuning))
        return Scanner(rules).scan(Record(json.dumps(event).encode(), "test"))

    return scan


def test_switches_and_lanes(scan):
    assert scan(PROMPT, tuning=[{"enabled": False}]).hits == []
    draft = rule(TWO, status="draft")
    assert scan(PROMPT, draft).hits == []
    assert scan(PROMPT, draft, tuning=[{"enabled": True}]).hits
    assert scan(PROMPT, rule(TWO, maturity="test"), lane="alert").hits
    assert scan(PROMPT | {"content": "never"}, rule(TWO, maturity="test"), lane="alert").hits == []


def test_severity_and_shadow_keep_the_alert_id(scan):
    [plain] = scan(PROMPT).hits
    [tuned] = scan(PROMPT, tuning=[{"severity": "low"}, {"shadow": True}]).hits
    assert (tuned.severity, tuned.status, tuned.alert_id) == ("low", "shadow", plain.alert_id)
    assert tuned.ruleset != plain.ruleset


def test_one_entry_tunes_several_rules(scan):
    for rules in (["T-1", "T-2"], "T-*"):
        tuning = [{"rule": rules, "severity": "low"}]
        hits = scan(PROMPT | {"content": "needle never"}, tuning=tuning).hits
        assert [(hit.rule_id, hit.severity) for hit in hits] == [("T-1", "low"), ("T-2", "low")]


@pytest.mark.parametrize("key", ["conditions_off", "conditions_suspect"])
def test_a_condition_is_tuned_in_one_field(scan, key):
    tuning = [{key: "0", "field": "tool_response"}]
    assert scan(PROMPT, tuning=tuning).hits
    assert scan(OUTPUT | {"content": "pin"}, tuning=tuning).hits
    quiet = scan(OUTPUT, tuning=tuning)
    assert (quiet.hits, quiet.suspicions) == ([], ["T-1"] * (key == "conditions_suspect"))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"field": "tool_response", "severity": "low"}, "field limits only"),
        ({"field": "tool_response"}, "give enabled"),
        ({"rule": "T-*", "conditions_off": "0"}, "belong to one rule"),
    ],
)
def test_an_entry_that_would_do_more_than_it_says_is_refused(scan, entry, message):
    with pytest.raises(InvalidFilesError, match=message):
        scan(PROMPT, tuning=[entry])


def test_event_types_limit_the_parts_of_an_exchange_too(scan):
    only_prompts = {"tuning": [{"event_types": ["llm_input"]}]}
    assert scan(PROMPT, **only_prompts).hits
    assert scan(OUTPUT, **only_prompts).hits == []
    assert scan({"type": "mcp_exchange", "user_input": "needle"}, **only_prompts).hits
    assert scan({"type": "mcp_exchange", "tool_response": "needle"}, **only_prompts).hits == []


def test_a_condition_stays_off_when_it_moves_and_comes_back_when_it_changes(scan, tmp_path):
    needle = load_rules(write_repository(tmp_path, rule(TWO))).rules[0].conditions[0]
    off = {"tuning": [{"conditions_off": [reference(needle)]}]}
    both = PROMPT | {"content": "needle pin"}
    assert scan(both, **off).hits[0].conditions == ("1",)
    assert scan(both, rule(TWO[::-1]), **off).hits[0].conditions == ("0",)
    assert scan(PROMPT, rule([condition("needles?")]), **off).hits
    assert "has gone or changed" in load_rules(tmp_path).warnings[0].message


@pytest.mark.parametrize(
    ("scope", "event", "suppressed"),
    [
        ({"rule": "T-*"}, PROMPT, True),
        ({"rule": "T-2"}, PROMPT, False),
        ({"agent": ["x", "bot-*"]}, PROMPT, True),
        ({"agent": "bot-*"}, OUTPUT, False),
        ({"tool": "wiki"}, OUTPUT, True),
        ({"user": ["x", "*@red.example"]}, PROMPT | {"user_id": "ann@red.example"}, True),
        ({"user": "*@red.example"}, PROMPT | {"user_id": "ann@blue.example"}, False),
        ({"user": 42}, PROMPT | {"user_id": 42}, True),
        ({"user": "*"}, PROMPT, False),
        ({"server": "docs-*"}, OUTPUT | {"server": "docs-eu"}, True),
        ({"server": "docs-*"}, OUTPUT | {"server": "web"}, False),
        ({"server": "*"}, OUTPUT, False),
        ({"server": "docs", "user": "ann"}, OUTPUT | {"server": "docs", "user_id": "bob"}, False),
        ({"tool": "wiki", "field": "user_input"}, OUTPUT, False),
        ({"field": "tool_response"}, OUTPUT, True),
        ({"text": "^nee"}, PROMPT, True),
        ({"text": "^dle"}, PROMPT, False),
        ({"rule": "T-1", "condition": 0}, PROMPT, True),
        ({"rule": "T-1", "condition": 0}, PROMPT | {"content": "needle pin"}, False),
        ({"rule": "T-1", "condition": "0@00000000"}, PROMPT, False),
        ({"rule": "T-1", "expires": "2999-01-01"}, PROMPT, True),
        ({"rule": "T-1", "expires": "2020-01-01"}, PROMPT, False),
        ({"field": "tool_response"}, {"type": "mcp_exchange", "tool_response": "pin", "user_input": "needle"}, False),
    ],
)  # fmt: skip
def test_the_scope_of_an_exception(scan, scope, event, suppressed):
    result = scan(event, exceptions=[scope])
    assert list(result.suppressed) == [("x", "T-1")] * suppressed
    assert bool(result.hits) is not suppressed


def test_what_blocks_a_deployment(tmp_path):
    def problems(written, **tuning):
        rules = load_rules(write_repository(tmp_path, written, **tuning))
        return [problem.message for problem in deployment_problems(rules)]

    tested = rule(TWO, test_cases={"true_positives": ["needle"]})
    assert problems(tested, tuning=[{"conditions_off": 0}]) == []
    assert problems(tested | {"test_cases": {"true_negatives": ["pin"]}}) == [
        "T-1: true negative fired"
    ]
    assert "cannot run" in problems(rule("("))[0]
    cases = {"suppresses": [PROMPT, OUTPUT], "keeps": [OUTPUT, PROMPT]}
    assert problems(tested, exceptions=[{"agent": "bot-1", "tests": cases}]) == [
        "exception x: suppresses case 1 suppressed nothing",
        "exception x: keeps case 1 did not alert",
    ]
