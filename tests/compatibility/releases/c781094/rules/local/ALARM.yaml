id: ALARM
title: The rule ALARM
severity: high
agent_source:
  type: mcp_exchange
detection:
  conditions:
  - field: tool_response
    operator: regex
    value: simsalabim
  - field: tool_response
    operator: regex
    value: presto
  condition: any
references:
  nist_csf:
  - DE.CM-09
