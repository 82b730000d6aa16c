id: WINDOW
title: The rule WINDOW
severity: high
agent_source:
  type: agent_behavior
detection:
  method: behavioral
  behavioral:
    metric: calls
    aggregation: count
    window: PT1M
    operator: gt
    threshold: 4
    group_by:
    - session.id
    filter:
      span.kind: TOOL
      tool.name: lookup
