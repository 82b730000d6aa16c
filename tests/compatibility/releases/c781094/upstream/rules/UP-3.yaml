id: UP-3
title: The rule UP-3
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: user_input
    operator: regex
    value: hello
  condition: any
