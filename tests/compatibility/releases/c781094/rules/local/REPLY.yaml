id: REPLY
title: The rule REPLY
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: agent_output
    operator: regex
    value: open the vault
  condition: any
