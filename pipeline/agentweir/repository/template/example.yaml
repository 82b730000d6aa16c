# Our own rules go in this folder, one to a file. This is all that a rule needs:
#
# id: TEAM-100
# title: Drops a database
# severity: high
# agent_source: {type: tool_call}
# detection:
#   conditions:
#     - {field: tool_args, operator: regex, value: 'drop\s+database'}
