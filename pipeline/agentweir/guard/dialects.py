"""Each agent's hooks: what one is about, and how to answer it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from agentweir.enforcement.decision import Decision
from agentweir.events.context import Object
from agentweir.events.continuity import copilot_parent
from agentweir.events.formats import copilot_hooks, litellm_guardrail
from agentweir.events.json_values import BrokenRecordError, as_object, first_text, parse_json
from agentweir.events.model import LONGEST_ID
from agentweir.rules.model import GuardResponse, Moment

LITELLM = "litellm"

ObjectionWriter = Callable[[str, Decision], Object]
"""Takes the hook's name."""


class HookKind(NamedTuple):
    moment: Moment | None = None
    responses: tuple[GuardResponse, ...] = ()
    objection: ObjectionWriter = lambda hook, decision: {}
    no_objection: Mapping[str, Any] = {}
    """Empty wherever the agent takes that, since "allow" would skip its own prompts."""


class Hook(NamedTuple):
    """The little of a payload that is needed before it is scanned."""

    agent: str
    name: str
    session_id: str

    @property
    def kind(self) -> HookKind:
        return _KINDS[self.agent].get(self.name.lower(), _OTHER_KINDS.get(self.agent, HookKind()))

    def answer(self, decision: Decision) -> Mapping[str, Any]:
        kind = self.kind
        return (
            kind.no_objection if decision.action == "none" else kind.objection(self.name, decision)
        )


def read_hook(agent: str, body: bytes, max_depth: int) -> Hook:
    """Raises BrokenRecordError unless it is the payload of some hook."""
    payload = as_object(parse_json(body, max_depth))
    if agent == LITELLM:
        name, keys = litellm_guardrail.stage_of(payload), litellm_guardrail.SESSION_KEYS
    else:
        name = first_text(payload, "hook_event_name")
        name = name or (copilot_hooks.hook_of(payload) if agent == "copilot" else "")
        keys = ("conversation_id", "session_id", "sessionId")
    if not name:
        raise BrokenRecordError(f"not the payload of a hook of {agent}")
    session = copilot_parent(payload) or first_text(payload, *keys)
    return Hook(agent, name[:LONGEST_ID], session[:LONGEST_ID])


def _permission(_: str, decision: Decision) -> Object:
    return {"permissionDecision": decision.action, "permissionDecisionReason": decision.reason}


def _context(_: str, decision: Decision) -> Object:
    return {"additionalContext": decision.reason}


def _specific(answer: ObjectionWriter) -> ObjectionWriter:
    return lambda hook, decision: {
        "hookSpecificOutput": {"hookEventName": hook, **answer(hook, decision)}
    }


def _decided(word: str) -> ObjectionWriter:
    return lambda _, decision: {"decision": word, "reason": decision.reason}


def _cursor_permission(_: str, decision: Decision) -> Object:
    messages = dict.fromkeys(("user_message", "agent_message"), decision.reason)
    return {"permission": decision.action, **messages}


def _cursor_prompt(_: str, decision: Decision) -> Object:
    return {"continue": False, "user_message": decision.reason}


def _blocked(_: str, decision: Decision) -> Object:
    return {"action": "BLOCKED", "blocked_reason": decision.reason}


_WARNING = HookKind("result", ("warn",), _specific(_context))
_PROMPT = HookKind("prompt", ("deny",), _decided("block"))
# Cursor takes an answer without a permission for a failure, and may then deny every call.
_CURSOR_ALLOWS = {"permission": "allow"}
_CURSOR_CALL = HookKind("call", ("deny",), _cursor_permission, _CURSOR_ALLOWS)
_NO_ACTION = {"action": "NONE"}

_KINDS: dict[str, dict[str, HookKind]] = {
    "claude-code": {
        "pretooluse": HookKind("call", ("deny", "ask"), _specific(_permission)),
        "posttooluse": _WARNING,
        "posttoolusefailure": _WARNING,
        "userpromptsubmit": _PROMPT,
    },
    "codex": {
        # It takes "ask" for a failed hook, and runs the call.
        "pretooluse": HookKind("call", ("deny",), _specific(_permission)),
        "posttooluse": _WARNING,
        "userpromptsubmit": _PROMPT,
    },
    "gemini": {
        "beforetool": HookKind("call", ("deny",), _decided("deny")),
        "aftertool": _WARNING,
        "beforeagent": HookKind("prompt", ("deny",), _decided("deny")),
    },
    "cursor": {
        "pretooluse": _CURSOR_CALL,
        "beforereadfile": _CURSOR_CALL,
        "beforetabfileread": _CURSOR_CALL,
        "beforeshellexecution": _CURSOR_CALL._replace(responses=("deny", "ask")),
        "beforemcpexecution": _CURSOR_CALL._replace(responses=("deny", "ask")),
        "subagentstart": HookKind(no_objection=_CURSOR_ALLOWS),
        "posttooluse": HookKind("result", ("warn",), lambda _, d: {"additional_context": d.reason}),
        "beforesubmitprompt": HookKind("prompt", ("deny",), _cursor_prompt, {"continue": True}),
    },
    "copilot": {
        "pretooluse": HookKind("call", ("deny", "ask"), _permission),
        "posttooluse": HookKind("result", ("warn",), _context),
    },
    LITELLM: {
        litellm_guardrail.PROMPT: HookKind("prompt", ("deny",), _blocked, _NO_ACTION),
        litellm_guardrail.CALLS: HookKind("call", ("deny",), _blocked, _NO_ACTION),
        litellm_guardrail.MCP_CALL: HookKind("call", ("deny",), _blocked, _NO_ACTION),
    },
}
_OTHER_KINDS = {LITELLM: HookKind(no_objection=_NO_ACTION)}

AGENTS = tuple(_KINDS)
