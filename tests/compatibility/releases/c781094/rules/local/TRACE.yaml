id: TRACE
title: The rule TRACE
severity: high
agent_source:
  type: agent_behavior
detection:
  method: trace
  trace:
    require:
    - target_shape:
        span.kind: TOOL
        attributes:
          risk: high
      must_be_preceded_by:
        span.kind: HUMAN
