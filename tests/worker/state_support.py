"""Small rules that span events, and records for them."""

import json

from kafka_support import RULE

START = 1_800_000_000

BURST = """\
id: BURST
title: Too many calls
severity: high
agent_source: {type: agent_behavior}
detection:
  method: behavioral
  behavioral:
    {metric: calls, aggregation: count, window: PT1M, operator: gt, threshold: 100,
     group_by: [session.id], filter: {span.kind: TOOL}}
"""
APPROVAL = """\
id: APPROVAL
title: A risky call that nobody approved
severity: high
agent_source: {type: agent_behavior}
detection:
  method: trace
  trace:
    require:
      - target_shape: {span.kind: TOOL, attributes: {risk: high}}
        must_be_preceded_by: {span.kind: HUMAN}
"""
CHAIN = """\
correlation: {id: CHAIN, title: The magic words and then a call, severity: high}
source_rules:
  - {alias: words, rule_id: TEST-001}
  - {alias: call, event: {span.kind: TOOL, tool.name: send}}
correlation_logic:
  type: temporal_sequence
  sequence: [{alias: words}, {alias: call}]
  join_keys: [session.id]
  window: {type: wall_time, duration: 10m}
"""


def write_rules(folder):
    folder.mkdir(exist_ok=True)
    for name, text in {"words": RULE, "burst": BURST, "trace": APPROVAL, "chain": CHAIN}.items():
        (folder / f"{name}.yaml").write_text(text)
    return folder


def call(session, second, tool="lookup"):
    keys = {"id": f"{session}-{second}", "session_id": session, "timestamp": START + second}
    return json.dumps({"type": "tool_call", "tool_name": tool, "content": "x"} | keys).encode()


def calls(session, count):
    """All within one minute."""
    return [call(session, number / 4) for number in range(count)]


def span(trace, second, kind, **attributes):
    entry = {"traceId": trace, "spanId": f"s{second}", "startTimeUnixNano": START + second}
    entry["attributes"] = attributes | {"openinference.span.kind": kind}
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [entry]}]}]}).encode()
