id: HINT
title: The rule HINT
severity: high
agent_source:
  type: mcp_exchange
detection:
  conditions:
  - field: tool_response
    operator: regex
    value: alakazam
  condition: any
