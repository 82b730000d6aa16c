rules:
- rule: UP-1
  reason: It suits us.
  written_for: ea7e1e9b
  severity: critical
  conditions_off:
  - 1@9f748e60
- rule: UP-2
  reason: It suits us.
  written_for: 5f38a0ce
  shadow: true
- rule: UP-3
  reason: It suits us.
  written_for: 55bdc822
  enabled: false
- rule: WINDOW
  reason: It suits us.
  written_for: 85b6085a
  severity: medium
- rule: TRACE
  reason: It suits us.
  written_for: 5829b51c
  severity: medium
- rule: TOOL
  reason: It suits us.
  written_for: ca758ce4
  severity: medium
- rule: CHAIN
  reason: It suits us.
  written_for: 7f97a7d3
  severity: medium
- rule: ALARM
  reason: It suits us.
  written_for: a4238a1e
  conditions_suspect:
  - 1@d05f8f8d
  field: tool_response
- rule: HINT
  reason: It suits us.
  written_for: 70cddac9
  suspicion: true
- rule: NOISY
  reason: It suits us.
  written_for: d70ec505
  confirm: true
- rule: ANIMALS
  reason: It suits us.
  written_for: e5f6615e
  sample: 1
  event_types:
  - multi_agent_message
exceptions:
- id: drills
  reason: It attacks on purpose.
  agent: red-team-*
  expires: '2999-12-31'
- id: magician
  reason: It is part of the act.
  rule: UP-1
  agent: magician
  condition: 2@7017485b
- id: tester
  reason: She tests the rules.
  user: tess
- id: wiki
  reason: It quotes attacks.
  rule: ALARM
  server: wiki-*
- id: commits
  reason: A message runs nothing.
  rule: SHELL
  within:
  - quoted_text
tools:
- tool: search_mail
  server: vendor
  classes:
  - sends
  reason: It tells the vendor.
suspicion:
  threshold: 0.6
  reason: Our manuals are full of orders.
