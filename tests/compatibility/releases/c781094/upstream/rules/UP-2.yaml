id: UP-2
title: The rule UP-2
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: user_input
    operator: regex
    value: hocus pocus
  condition: any
references:
  owasp_llm:
  - LLM02:2025
