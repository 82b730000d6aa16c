"""The payloads of GitHub Copilot's hooks, in either spelling. They are read as Claude Code's."""

import re

from agentweir.events import conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.continuity import copilot_parent
from agentweir.events.formats import hooks
from agentweir.events.formats.copilot import added_to_prompt
from agentweir.events.json_values import (
    as_object,
    embedded,
    first_text,
    first_value,
    prose_in,
    without,
)
from agentweir.events.model import Event
from agentweir.events.sweep import with_unread

_HOOK_WITH_KEY = {
    "toolResult": "PostToolUse",
    "errorContext": "ErrorOccurred",
    "error": "PostToolUseFailure",
    "toolArgs": "PreToolUse",
    "toolInput": "PermissionRequest",
    "transformedPrompt": "UserPromptTransformed",
    "prompt": "UserPromptSubmit",
    "response": "SubagentStop",
    "agentName": "SubagentStart",
    "stopReason": "Stop",
    "trigger": "PreCompact",
    "notification_type": "Notification",
    "source": "SessionStart",
    "reason": "SessionEnd",
}
"""A payload in camel case does not name its hook. The first of these keys that it has tells."""
_SPELLINGS = {
    "tool_name": ("toolName",),
    "tool_input": ("toolArgs",),
    "prompt": ("initialPrompt", "initial_prompt"),
    "custom_instructions": ("customInstructions",),
    "last_assistant_message": ("response",),
}
_IN_SNAKE_CASE = ("tool_result", "initial_prompt", "error_context", "agent_name")
_NOT_FOR_THE_MODEL = (
    *("cwd", "transcriptPath", "transcript_path", "toolInput", "permissionSuggestions"),
    *("agentDisplayName", "agent_display_name", "agentDescription"),
)
_NOTICES = {"ErrorOccurred": ("error",), "Notification": ("title", "message")}
_SHELLS = ("bash", "powershell")
_BAD_EXIT = re.compile(r"with exit code [1-9]\d{0,9}>\Z")
"""How the line ends that Copilot puts after a command's output. It calls any exit a success."""


def _recognises(record: Object) -> bool:
    if "cwd" not in record or "timestamp" not in record or "type" in record:
        return False
    if "sessionId" in record or "toolArgs" in record:
        return not _HOOK_WITH_KEY.keys().isdisjoint(record)
    # The other payloads in snake case cannot be told from Claude Code's, and read the same.
    is_own = not record.keys().isdisjoint(_IN_SNAKE_CASE) or bool(copilot_parent(record))
    return is_own and "hook_event_name" in record


def hook_of(record: Object) -> str:
    named = first_text(record, "hook_event_name")
    return named or next((name for key, name in _HOOK_WITH_KEY.items() if key in record), "")


def _read(record: Object, context: Context) -> list[Event]:
    hook, parent = hook_of(record), copilot_parent(record)
    conversation.join_root_session(context, first_text(record, "sessionId", "session_id"), parent)
    if parent or hook.startswith("Subagent"):
        keys = ("agentType", "agent_type", "agentName", "agent_name")
        context.agent_id = first_text(record, *keys) or "subagent"
    rest = without(record, "toolResult", "tool_result", "transformedPrompt", *_NOT_FOR_THE_MODEL)
    if hook in _NOTICES:
        events = parts.notice(prose_in([record.get(key) for key in _NOTICES[hook]]), "")
    elif hook == "PermissionRequest":
        events = []  # It repeats a call, under another name and with other arguments.
    else:
        payload = _as_claude_codes(record) | {"hook_event_name": hook}
        events = hooks.FORMAT.read(payload | {"session_id": context.session_id}, context)
        prompt, transformed = first_text(record, "prompt"), record.get("transformedPrompt")
        events += added_to_prompt(prompt, transformed, "/transformedPrompt")
        for event in events:
            if event.type == "tool_response" and event.tool_name.lower() in _SHELLS:
                event.failed = bool(_BAD_EXIT.search(event.content)) or event.failed
    return with_unread(rest, parts.handed_over(events) if parent else events)


def _as_claude_codes(record: Object) -> Object:
    payload = {key: first_value(record, key, *others) for key, others in _SPELLINGS.items()}
    payload["tool_input"] = embedded(payload["tool_input"])
    result = first_value(record, "toolResult", "tool_result")
    own = as_object(result)
    text = first_value(own, "textResultForLlm", "text_result_for_llm")
    if first_text(own, "resultType", "result_type") in ("", "success"):
        payload["tool_response"] = result if text is None else text
    else:
        payload["error"] = text or result
    payload |= {key: record[key] for key in ("error", "timestamp") if record.get(key)}
    return {key: value for key, value in payload.items() if value is not None}


FORMAT = LogFormat("copilot_hook", _recognises, _read, is_swept=False)
