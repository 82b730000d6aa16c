id: SHELL
title: The rule SHELL
severity: high
agent_source:
  type: tool_call
detection:
  conditions:
  - field: tool_args
    operator: regex
    value: format-all-disks
  condition: any
