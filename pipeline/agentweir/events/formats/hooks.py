"""The payloads of coding agents' hooks. Codex, Gemini CLI and Cursor follow Claude Code's."""

from agentweir.events import blocks, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.failures import failure_flag
from agentweir.events.json_values import as_object, as_text, embedded, first_text, items_of
from agentweir.events.model import Event, LogSource

_TEXTS = {
    **dict.fromkeys(("prompt", "custom_instructions"), "user"),
    **dict.fromkeys(("last_assistant_message", "compact_summary"), "assistant"),
    **dict.fromkeys(("prompt_response", "agent_message"), "assistant"),
}
_FAILURE_HOOKS = ("posttoolusefailure", "permissiondenied")
_ERRORS = ("error", "error_message")
_RESULTS = ("tool_response", *_ERRORS)
_RESULTS_AS_JSON = ("tool_output", "result_json")
_CURSOR_TOOLS = {
    "beforeShellExecution": ("Shell", ("command",), ""),
    "afterShellExecution": ("Shell", ("command",), "output"),
    "beforeReadFile": ("Read", ("file_path",), "content"),
    "beforeTabFileRead": ("Read", ("file_path",), "content"),
    "afterFileEdit": ("Write", ("file_path", "edits"), ""),
    "afterTabFileEdit": ("Write", ("file_path", "edits"), ""),
}
"""Hooks that name no tool: the tool, the keys of its arguments, and the key of its result."""
_CURSOR_TEXTS = ("afterAgentResponse", "afterAgentThought")


def _read(record: Object, context: Context) -> list[Event]:
    hook = first_text(record, "hook_event_name")
    session = first_text(record, "conversation_id", "session_id")
    context.session_id = session or context.session_id
    events = _tool_use(record, "", is_failure=hook.lower() in _FAILURE_HOOKS)
    if hook in _CURSOR_TOOLS:
        name, arguments, result = _CURSOR_TOOLS[hook]
        events += parts.tool_call(name, {key: record.get(key) for key in arguments}, "")
        events += parts.tool_result([first_text(record, result)], f"/{result}", name)
    for where, call in items_of(record.get("tool_calls"), "/tool_calls"):
        events += _tool_use(as_object(call), where)
    for key, role in _TEXTS.items():
        events += parts.said(role, as_text(record.get(key)), f"/{key}")
    if hook in _CURSOR_TEXTS:
        events += parts.said("assistant", first_text(record, "text"), "/text")
    # Later hooks repeat earlier ones. With the call's id that is the same event in any case.
    if session:
        repeated = [event for event in events if not (event.id or event.is_silent)]
        parts.stamped(repeated, log_source=LogSource("hooks", hook))
    return parts.stamped(
        events,
        session_id=session,
        agent_id=first_text(record, "agent_id", "agent_type"),
        user_id=first_text(record, "user_email"),
        time=record.get("timestamp"),
    )


def _tool_use(holder: Object, path: str, *, is_failure: bool = False) -> list[Event]:
    name = first_text(holder, "tool_name")
    events = parts.tool_call(name, holder.get("tool_input"), f"{path}/tool_input")
    for key in (*_RESULTS, *_RESULTS_AS_JSON):
        result = embedded(holder.get(key)) if key in _RESULTS_AS_JSON else holder.get(key)
        is_error = is_failure or key in _ERRORS or bool(as_object(result).get("error"))
        failed = is_error or failure_flag(result)
        events += parts.tool_result(blocks.texts_of(result), f"{path}/{key}", name, failed=failed)
    if is_failure and not any(event.failed for event in events):
        events += parts.silent_failure(f"{path}/error", name)
    server = as_object(holder.get("mcp_server") or holder.get("mcp_context"))
    return parts.stamped(
        events,
        id=first_text(holder, "tool_use_id"),
        request_id=first_text(holder, "tool_use_id"),
        server=first_text(server, "name", "server_name"),
    )


def _is_from_cursor(record: Object) -> bool:
    return "hook_event_name" in record and "conversation_id" in record


CURSOR = LogFormat("cursor_hook", _is_from_cursor, _read)
FORMAT = LogFormat("claude_code_hook", lambda record: "hook_event_name" in record, _read)
