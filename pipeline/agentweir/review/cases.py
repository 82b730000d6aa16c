"""A rule's own test cases, as the events that ATR's test command makes of them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from agentweir.base.yaml_files import KeyPath
from agentweir.events.json_values import as_object, as_text
from agentweir.events.model import Event
from agentweir.rules.model import Rule

# No event has these source types, so ATR tests their rules as the nearest type that does.
TESTED_AS = {
    "context_window": "llm_io",
    "memory_access": "llm_io",
    "skill_lifecycle": "tool_call",
    "skill_permission": "tool_call",
    "skill_chain": "tool_call",
}
_EVENT_TYPES = {
    "tool_call": "tool_call",
    "mcp_exchange": "tool_response",
    "agent_behavior": "agent_behavior",
    "multi_agent_comm": "multi_agent_message",
}
_LISTS = (
    ("true_positive", ("test_cases", "true_positives")),
    ("true_negative", ("test_cases", "true_negatives")),
    ("true_positive", ("test_cases", "true_positive_streams")),
    ("true_negative", ("test_cases", "true_negative_streams")),
    ("evasion", ("test_cases", "evasion_tests")),
    ("evasion", ("evasion_tests",)),
)


class Case(NamedTuple):
    kind: str
    location: KeyPath
    should_fire: bool
    written: Mapping[str, Any]


def cases_of(rule: Rule) -> Iterator[Case]:
    for kind, keys in _LISTS:
        listed: Any = rule.definition
        for key in keys:
            listed = as_object(listed).get(key)
        for index, case in enumerate(listed if isinstance(listed, list) else ()):
            written = case if isinstance(case, dict) else {"input": case}
            is_caught = kind == "evasion" and written.get("expected") in ("triggered", "trigger")
            yield Case(kind, (*keys, index), kind == "true_positive" or is_caught, written)


def event_for(case: Case, rule: Rule) -> Event:
    written = case.written
    given = written.get("input", written.get("user_input"))
    call, nested = as_object(written.get("tool_call")), as_object(given)
    name = _first(written.get("tool_name"), call.get("name"), nested.get("tool_name"))
    arguments = _first(written.get("tool_args"), call.get("args"), nested.get("tool_args"))
    response = _first(
        written.get("tool_response"), nested.get("response"), nested.get("tool_response")
    )
    text = (arguments or ("" if response else as_text(given))) if nested else as_text(given)
    description, output = (as_text(written.get(k)) for k in ("tool_description", "agent_output"))
    kind = _EVENT_TYPES.get(TESTED_AS.get(rule.source_type, rule.source_type), "llm_input")
    content = _first(
        response if kind == "tool_response" else "",
        text,
        description,
        written.get("content"),
        response,
        output,
    )
    fields = {
        "user_input": text,
        "tool_response": response,
        "agent_output": output,
        "tool_description": description,
        "tool_name": name,
        "tool_args": arguments or text,
        "agent_message": content,
    }
    return Event(
        kind,
        content,
        {field: value for field, value in fields.items() if value},
        tool_name=name,
        # A signature's case gives its target fields as the input.
        metadata={**nested, **as_object(written.get("metadata"))},
        metrics=as_object(written.get("metrics")),
    )


def skill_event_for(case: Case, rule: Rule) -> Event | None:
    """A second event for a case of a rule for skill files. None for other rules.

    ATR also tries a rule for skill files with the case's text in every field.
    """
    text = _first(*map(case.written.get, ("input", "tool_response", "agent_output")))
    target = as_object(rule.definition.get("tags")).get("scan_target")
    if not text or target not in ("skill", "both"):
        return None
    return Event("mcp_exchange", text, {condition.field: text for condition in rule.conditions})


def _first(*values: Any) -> str:
    return next((text for text in map(as_text, values) if text), "")
