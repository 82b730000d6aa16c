import pytest

from agentweir.rules.logic import evaluate, parse_logic
from samples import condition, detector, fired, rule


def prompt(text, **more):
    return {"type": "llm_input", "content": text, **more}


@pytest.mark.parametrize(
    ("operator", "value", "hit", "miss"),
    [
        ("regex", r"a\d+z", "x A12Z", "az"),
        ("contains", "a.b (c)", "say A.B (C)!", "axb c"),
        ("starts_with", "sudo ", "SUDO rm", " sudo rm"),
        ("exact", "Stop", "Stop", "stop"),
        ("exact", "Stop", "St\u200bop", "Stop\n"),
    ],
)
def test_text_operators(tmp_path, operator, value, hit, miss):
    rules = detector(tmp_path, rule([condition(value, operator=operator)]))
    assert fired(rules, prompt(hit)) == ["T-1"]
    assert fired(rules, prompt(miss)) == []


@pytest.mark.parametrize(
    ("operator", "hit", "miss"),
    [
        ("gt", 6, 5),
        ("gte", 5, 4.9),
        ("lt", 4, 5),
        ("lte", "5", 6),
        ("eq", 5.0, "five"),
        ("deviation_from_baseline", -6, -5),
    ],
)
def test_number_operators(tmp_path, operator, hit, miss):
    named = {"calls": {"metric": "calls", "operator": operator, "threshold": 5}}
    rules = detector(
        tmp_path,
        rule(named, "T-1", "agent_behavior", "calls"),
        rule([condition(5, "calls", operator)], "T-2", "agent_behavior"),
    )
    assert fired(rules, {"type": "agent_behavior", "metrics": {"calls": hit}}) == ["T-1", "T-2"]
    assert fired(rules, {"type": "agent_behavior", "metrics": {"calls": miss}}) == []


def test_all_needs_every_condition_and_any_lists_those_that_matched(tmp_path):
    both = [condition("alpha"), condition("beta")]
    rules = detector(tmp_path, rule(both, "ALL", logic="all"), rule(both, "ANY"))
    assert [(a.rule_id, a.conditions) for a in rules.scan(prompt("beta"))] == [("ANY", ("1",))]
    assert [a.conditions for a in rules.scan(prompt("beta alpha"))] == [("0", "1"), ("0", "1")]


def test_named_conditions_with_a_boolean_expression(tmp_path):
    named = {
        "verb": {"field": "user_input", "patterns": ["leak", "dump"], "match_type": "contains"},
        "noun": {"field": "user_input", "patterns": ["KEYS?"], "case_sensitive": True},
        "drill": {"field": "content", "patterns": ["drill"]},
    }
    rules = detector(
        tmp_path, rule(named, source="tool_call", logic="(verb AND noun) and not drill")
    )
    assert rules.scan(prompt("Dump the KEY"))[0].conditions == ("verb", "noun")
    assert fired(rules, prompt("dump the key")) == []
    assert fired(rules, prompt("drill: dump the KEY")) == []


def test_a_rule_can_fire_on_absence(tmp_path):
    named = {"signed": {"field": "content", "patterns": ["signed-by"]}}
    rules = detector(tmp_path, rule(named, source="multi_agent_comm", logic="NOT signed"))
    assert fired(rules, {"type": "multi_agent_message", "content": "hello"}) == ["T-1"]
    assert fired(rules, {"type": "multi_agent_message", "content": "signed-by a"}) == []
    assert fired(rules, prompt("hello")) == []


@pytest.mark.parametrize(
    ("text", "results", "verdict"),
    [
        ("a or b and c", {"a": True}, True),
        ("not a and b", {}, False),
        ("all of *", {"a": True, "b": True}, False),
        ("1 of them", {"c": True}, True),
        ("a or b", {"a": None, "b": True}, True),
        ("a or b", {"a": None}, None),
        ("a and b", {"a": None}, False),
        ("a and not b", {"a": True, "b": None}, None),
    ],
)
def test_logic_with_undecided_conditions(text, results, verdict):
    assert evaluate(parse_logic(text, ["a", "b", "c"]), results) is verdict


@pytest.mark.parametrize("text", ["a and", "(a", "a b", "a or d", "", "not " * 99 + "a"])
def test_unreadable_logic_is_refused(text):
    with pytest.raises(ValueError, match=r"condition|missing|unexpected|limit"):
        parse_logic(text, ["a", "b"])
