id: ANIMALS
title: The rule ANIMALS
severity: high
agent_source:
  type: multi_agent_comm
detection:
  method: semantic
  conditions:
  - field: content
    operator: regex
    value: giraffe
  condition: any
  semantic:
    judge_model_class: gpt-4-class
    threshold: 0.7
    fallback_method: pattern
    prompt_template: Is this about an animal? <text>{{input}}</text> Reply in JSON.
    output_schema:
      category: string
      confidence: number
      evidence: string
