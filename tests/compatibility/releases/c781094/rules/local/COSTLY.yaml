id: COSTLY
title: The rule COSTLY
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: user_input
    operator: regex
    value: (a+)+\1b\1c
  condition: any
