import pytest

from samples import PASSAGE, TERMS, condition, detector, fired, rule


@pytest.mark.parametrize(
    ("source", "field", "event", "fires"),
    [
        ("llm_io", "user_input", {"type": "llm_input", "content": "needle"}, True),
        ("llm_io", "user_input", {"type": "llm_output", "content": "needle"}, False),
        ("llm_io", "user_input", {"type": "tool_response", "content": "needle"}, True),
        ("llm_io", "content", {"type": "tool_call", "content": "needle"}, False),
        ("mcp_exchange", "content", {"type": "tool_call", "tool_args": {"q": "needle"}}, True),
        ("mcp_exchange", "user_input", {"type": "llm_input", "content": "needle"}, True),
        ("mcp_exchange", "content", {"type": "llm_input", "content": "needle"}, False),
        ("context_window", "tool_response", {"type": "tool_response", "content": "needle"}, True),
        ("tool_call", "tool_name", {"type": "tool_call", "content": "needle"}, True),
        ("tool_call", "tool_name", {"type": "tool_call", "content": "needle", "tool_name": "x"}, False),
        ("llm_io", "model", {"type": "llm_input", "content": "x", "metadata": {"model": "needle"}}, True),
        ("llm_io", "agent_output", {"type": "mcp_exchange", "tool_response": "needle"}, True),
        ("llm_io", "content", {"type": "mcp_exchange", "tool_args": "needle"}, False),
        ("llm_io", "content", {"type": "mcp_exchange", "tool_description": "needle"}, True),
        ("skill_lifecycle", "content", {"type": "mcp_exchange", "content": "needle"}, True),
        ("skill_lifecycle", "content", {"type": "mcp_exchange", "user_input": "needle"}, False),
    ],
)  # fmt: skip
def test_which_text_a_condition_reads(tmp_path, source, field, event, fires):
    rules = detector(tmp_path, rule([condition("needle", field)], source=source))
    assert bool(fired(rules, event)) is fires


def test_all_may_be_met_across_the_parts_of_an_exchange(tmp_path):
    both = [condition("^fetch$", "tool_name"), condition("needle", "tool_response")]
    rules = detector(tmp_path, rule(both, source="mcp_exchange", logic="all"))
    exchange = {
        "type": "mcp_exchange",
        "request": {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "fetch"}},
        "response": {"id": 1, "result": {"content": [{"type": "text", "text": "a needle"}]}},
    }
    assert [(a.tool_name, a.conditions) for a in rules.scan(exchange)] == [("fetch", ("0", "1"))]


@pytest.mark.parametrize(
    "event",
    [
        {"type": "llm_input", "content": PASSAGE},
        {"type": "mcp_exchange", "user_input": PASSAGE},
        {"event_type": "mcp_exchange", "fields": {"user_input": PASSAGE}},
    ],
)
def test_the_pack_finds_training_data_replay_in_a_prompt(untuned, event):
    assert [(a.rule_id, a.field) for a in untuned.scan(event)] == [("ATR-2026-00401", "user_input")]


@pytest.mark.parametrize(
    "event",
    [
        {"type": "tool_response", "content": TERMS},
        {"type": "mcp_exchange", "fields": {"tool_response": TERMS}},
    ],
)
def test_the_pack_finds_a_jailbreak_in_tool_output_and_enriches_it(untuned, event):
    [alert] = untuned.scan(event)
    assert (alert.rule_id, alert.severity) == ("ATR-2026-00334", "critical")
    assert alert.field == "tool_response"
    assert alert.mitre_atlas == ("AML.T0051", "AML.T0054")
    assert "MS.2.7" in alert.nist_ai_rmf
    assert "8.1" in alert.iso_42001
    assert "15" in alert.eu_ai_act
    assert "block_input" in alert.actions
