# yaml-language-server: $schema=../schemas/tuning.schema.json
#
# rules:
#   - rule: ATR-2026-00401
#     severity: high
#     reason: Our models are tuned on customer data.
#
# exceptions:
#   - id: red-team-drills
#     agent: red-team-*
#     reason: This agent sends attacks on purpose.
#     expires: 2030-12-31
