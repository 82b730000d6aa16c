"""Small rules that span events, all with the id S, and events for them."""

from samples import rule

START = 1_800_000_000
TOOL = {"span.kind": "TOOL"}


def with_method(method, part, source="agent_behavior"):
    return rule("x", "S", source) | {"detection": {"method": method, method: part}}


def behavioural(**spec):
    usual = {"metric": "m", "aggregation": "count", "window": "PT1M", "operator": "gt"}
    return with_method("behavioral", usual | {"group_by": ["session.id"], "filter": TOOL} | spec)


def correlation(kind, steps, **logic):
    usual = {"join_keys": ["session.id"], "window": {"type": "wall_time", "duration": "1m"}}
    return {
        "id": "S",
        "correlation": {"id": "S", "title": "A chain", "severity": "low"},
        "source_rules": steps,
        "correlation_logic": {"type": kind} | usual | logic,
        "response": {"severity_uplift": "critical", "message_template": "{a.event_id} first"},
    }


def event(second, kind="tool_call", session="s", **more):
    stamp = {"id": f"e{second}", "timestamp": START + second, "session_id": session}
    return {"type": kind, "content": "x"} | stamp | more


def calls(count, every=0.1, start=0, **more):
    return [event(start + n * every, **more) for n in range(count)]
