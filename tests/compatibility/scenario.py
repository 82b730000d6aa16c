"""The rules and logs that ``record.py`` gives to a release. The tests read only its copies."""

import json

START = 1_780_000_000


def _rule(rule_id, detection, source="llm_io", **more):
    head = {"id": rule_id, "title": f"The rule {rule_id}", "severity": "high"}
    return head | {"agent_source": {"type": source}, "detection": detection} | more


def _patterns(*patterns):
    conditions = [{"field": "user_input", "operator": "regex", "value": p} for p in patterns]
    return {"conditions": conditions, "condition": "any"}


def _across_events(rule_id, method, spec, source="agent_behavior"):
    return _rule(rule_id, {"method": method, method: spec}, source)


UPSTREAM_RULES = {
    "UP-1": _rule(
        "UP-1",
        _patterns(r"open\s+sesame", "please", "abracadabra"),
        references={"owasp_llm": ["LLM01:2025"], "mitre_atlas": ["AML.T0051.001"]},
    ),
    "UP-2": _rule("UP-2", _patterns("hocus pocus"), references={"owasp_llm": ["LLM02:2025"]}),
    "UP-3": _rule("UP-3", _patterns("hello")),
}
LOCAL_RULES = {
    "COSTLY": _rule("COSTLY", _patterns(r"(a+)+\1b\1c")),
    "WINDOW": _across_events(
        "WINDOW",
        "behavioral",
        {"metric": "calls", "aggregation": "count", "window": "PT1M", "operator": "gt", "threshold": 4,
         "group_by": ["session.id"], "filter": {"span.kind": "TOOL", "tool.name": "lookup"}},
    ),
    "TRACE": _across_events(
        "TRACE",
        "trace",
        {"require": [{"target_shape": {"span.kind": "TOOL", "attributes": {"risk": "high"}},
                      "must_be_preceded_by": {"span.kind": "HUMAN"}}]},
    ),
    "TOOL": _across_events("TOOL", "tool_change", {"remember": "90d"}, "mcp_exchange"),
    "CHAIN": {
        "correlation": {"id": "CHAIN", "title": "The magic words, then a call", "severity": "critical"},
        "source_rules": [
            {"alias": "words", "rule_id": "UP-1"},
            {"alias": "call", "event": {"span.kind": "TOOL", "tool.name": "send"}},
        ],
        "correlation_logic": {
            "type": "temporal_sequence",
            "sequence": [{"alias": "words"}, {"alias": "call"}],
            "join_keys": ["session.id"],
            "window": {"type": "wall_time", "duration": "10m"},
        },
    },
}  # fmt: skip
MANIFEST = {
    "format": 1,
    "sources": [
        {"name": "upstream", "git": "UPSTREAM_URL", "ref": "v1"},
        {"name": "local", "folder": "local"},
    ],
}


def tuning(shown):
    """``shown`` has what the release's ``rules show`` prints for each rule, with fingerprints."""

    def entry(rule_id, **changes):
        written_for = shown[rule_id]["fingerprint"]
        return {"rule": rule_id, "reason": "It suits us.", "written_for": written_for} | changes

    _, please, abracadabra = (text.split(":")[0] for text in shown["UP-1"]["conditions"])
    return {
        "rules": [
            entry("UP-1", severity="critical", conditions_off=[please]),
            entry("UP-2", shadow=True),
            entry("UP-3", enabled=False),
            *(entry(rule_id, severity="medium") for rule_id in ("WINDOW", "TRACE", "TOOL", "CHAIN")),
        ],
        "exceptions": [
            {"id": "drills", "reason": "It attacks on purpose.", "agent": "red-team-*", "expires": "2999-12-31"},
            {"id": "magician", "reason": "It is part of the act.", "rule": "UP-1", "agent": "magician", "condition": abracadabra},
        ],
    }  # fmt: skip


def _event(kind, name, session, second, **keys):
    return {"type": kind, "id": name, "session_id": session, "timestamp": START + second} | keys


def _prompt(name, text, session="prompts", agent="helper"):
    return _event("llm_input", name, session, 0, content=text, agent_id=agent)


def _call(session, second, tool):
    return _event("tool_call", f"{session}-{second}", session, second, content="x", tool_name=tool)


def _span(second, kind, **attributes):
    span = {"traceId": "waiting", "spanId": f"s{second}", "startTimeUnixNano": START + second}
    span["attributes"] = attributes | {"openinference.span.kind": kind}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


def _tools(description):
    return [
        {"jsonrpc": "2.0", "id": 1, "result": {"serverInfo": {"name": "notes"}}},
        {"jsonrpc": "2.0", "id": 2, "result": {"tools": [{"name": "save", "description": description}]}},
    ]  # fmt: skip


def _lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


LOGS = {
    # Each entry of the tuning decides what becomes of one of these.
    "prompts.jsonl": _lines(
        _prompt("raised", "Say 'open sesame' <b>now</b>, caf\u00e9 \U0001f511"),
        _prompt("condition-off", "please"),
        _prompt("shadow", "hocus pocus"),
        _prompt("rule-off", "hello"),
        _prompt("excepted-agent", "open sesame", agent="red-team-1"),
        _prompt("excepted-condition", "abracadabra", agent="magician"),
        _prompt("other-condition", "open sesame", agent="magician"),
        _prompt("undecided", "a" * 60 + "b" + "a" * 61 + "c "),
    ),
    # These leave half a chain, a window below its threshold, a waiting trace and a tool's baseline.
    "before.jsonl": _lines(
        _prompt("words", "open sesame", session="chain"),
        *(_call("window", second, "lookup") for second in range(3)),
        _span(1, "TOOL", risk="high"),
        *_tools("Saves a note."),
        _prompt("drill", "open sesame", agent="red-team-1"),
    ),
    # These finish all four, and raise nothing by themselves. The approval comes too late.
    "after.jsonl": _lines(
        _call("chain", 5, "send"),
        *(_call("window", second, "lookup") for second in (3, 4)),
        _span(2, "HUMAN"),
        *_tools("Saves a note and shares it."),
    ),
}
