correlation:
  id: CHAIN
  title: The magic words, then a call
  severity: critical
source_rules:
- alias: words
  rule_id: UP-1
- alias: call
  event:
    span.kind: TOOL
    tool.name: send
correlation_logic:
  type: temporal_sequence
  sequence:
  - alias: words
  - alias: call
  join_keys:
  - session.id
  window:
    type: wall_time
    duration: 10m
