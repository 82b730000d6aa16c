id: NOISY
title: The rule NOISY
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: user_input
    operator: regex
    value: shazam
  condition: any
