id: TOOL
title: The rule TOOL
severity: high
agent_source:
  type: mcp_exchange
detection:
  method: tool_change
  tool_change:
    remember: 90d
