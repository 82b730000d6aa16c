id: UP-1
title: The rule UP-1
severity: high
agent_source:
  type: llm_io
detection:
  conditions:
  - field: user_input
    operator: regex
    value: open\s+sesame
  - field: user_input
    operator: regex
    value: please
  - field: user_input
    operator: regex
    value: abracadabra
  condition: any
references:
  owasp_llm:
  - LLM01:2025
  mitre_atlas:
  - AML.T0051.001
