"""The policy: what a guard does about an alert on a call, a result or a prompt."""

from collections.abc import Sequence

from agentweir.rules.model import SEVERITIES, GuardResponse, Moment, Rule, RuleSet, matches_any

_MOMENTS: dict[str, Moment] = {
    "tool_call": "call",
    "tool_response": "result",
    "multi_agent_message": "result",
    "llm_input": "prompt",
}
_STOPPING = frozenset(
    {
        *("block_tool", "block_input", "block_output", "reduce_permissions"),
        *("quarantine", "quarantine_session", "quarantine_artifact"),
        *("kill_agent", "terminate_session"),
    }
)
_REVIEW = "require_human_review"


def moment_of(event_type: str) -> Moment | None:
    return _MOMENTS.get(event_type)


def response_to(rules: RuleSet, rule: Rule, moment: Moment, agents: Sequence[str]) -> GuardResponse:
    """The last entry that fits decides, or else the rule. ``agents`` are one agent's names."""
    for entry in reversed(rules.responses):
        is_meant = rule.id in entry.rules and any(matches_any(a, entry.agents) for a in agents)
        response: GuardResponse | None = entry.responses.get(moment)
        if is_meant and response and _is_at_least(rule, entry.severity):
            return response
    return _own_response(rule, moment)


def _own_response(rule: Rule, moment: Moment) -> GuardResponse:
    stops = not _STOPPING.isdisjoint(rule.actions)
    if not (stops or _REVIEW in rule.actions) or not _is_at_least(rule, rule.responds_from):
        return "none"
    if moment == "call":
        return "deny" if stops and rule.severity == "critical" else "ask"
    # People quote attacks in their own prompts, and nothing has been done yet.
    return "warn" if moment == "result" and stops else "none"


def _is_at_least(rule: Rule, severity: str) -> bool:
    return severity not in SEVERITIES[SEVERITIES.index(rule.severity) + 1 :]
