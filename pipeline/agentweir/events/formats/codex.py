"""The lines of Codex's rollouts. Each item is logged for the model, and again for the screen."""

from typing import Any

from agentweir.events import blocks, conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.continuity import codex_session
from agentweir.events.failures import any_failure, failure_flag
from agentweir.events.json_values import (
    as_object,
    as_text,
    embedded,
    first_text,
    first_value,
    items_of,
)
from agentweir.events.model import Event, LogSource

_LINES = {"session_meta", "response_item", "event_msg", "turn_context", "compacted", "world_state"}
_BOOKKEEPING = ("_metadata", "_record", "_state", "_context")
_KEYS = {"timestamp", "ordinal", "type", "payload"}
_FOR_THE_MODEL = LogSource("codex", "model")
_INSTRUCTIONS = ("instructions", "base_instructions", "developer_instructions")
_SAID = {
    "user_message": ("user", "message"),
    "agent_message": ("assistant", "message"),
    "task_complete": ("assistant", "last_agent_message"),
    "UserMessage": ("user", "content"),
    "AgentMessage": ("assistant", "content"),
    "Plan": ("assistant", "text"),
}
_THOUGHTS = {"agent_reasoning", "agent_reasoning_raw_content", "Reasoning"}
_COMMANDS = {"exec_command_begin", "exec_command_end", "CommandExecution"}
_MCP_CALLS = {"mcp_tool_call_begin", "mcp_tool_call_end", "McpToolCall"}
_OUTPUTS = ("aggregated_output", "stdout", "stderr", "formatted_output")


def _recognises(record: Object) -> bool:
    if type(record.get("payload")) is not dict or type(record.get("type")) is not str:
        return False
    return record["type"] in _LINES or (
        record["type"].endswith(_BOOKKEEPING) and record.keys() <= _KEYS
    )


def _read(record: Object, context: Context) -> list[Event]:
    conversation.follow_session(context, "codex", codex_session(record))
    kind, payload = record.get("type"), as_object(record.get("payload"))
    if kind == "response_item":
        events = parts.stamped(_item(payload, "/payload"), log_source=_FOR_THE_MODEL)
    elif kind == "event_msg":
        events = _shown(payload)
    elif kind == "compacted":
        listed = items_of(payload.get("replacement_history"), "/payload/replacement_history")
        events = [event for path, item in listed for event in _item(item, path)]
        parts.stamped(events, log_source=_FOR_THE_MODEL, is_history=True)
        events += parts.said("assistant", first_text(payload, "message"), "/payload/message")
    else:
        events = parts.stamped(_settings(payload), anchor="settings" if context.session_id else "")
    conversation.name_results(events, context)
    return events


def _item(item: Any, path: str) -> list[Event]:
    if as_object(item).get("type") == "agent_message":
        return parts.agent_message(blocks.texts_of(item.get("content")), path)
    events = blocks.read_message(item, path, "assistant")
    # The model is given a command's output and exit code as JSON in one string.
    if as_text(output := as_object(item).get("output")).startswith('{"output":'):
        for event in events:
            event.failed = failure_flag(as_object(embedded(output)).get("metadata"))
    return events


def _shown(payload: Object) -> list[Event]:
    path, item = ("/payload/item", payload["item"]) if "item" in payload else ("/payload", payload)
    item = as_object(item)
    kind, call_id = first_text(item, "type"), first_text(item, "call_id", "id")
    events = []
    if kind in _SAID:
        role, key = _SAID[kind]
        events = blocks.read_blocks(item.get(key), f"{path}/{key}", role)
    elif kind in _THOUGHTS:
        listed = items_of(first_value(item, "text", "summary_text"))
        events = parts.reasoning([as_text(text) for _, text in listed], path)
    elif kind in _COMMANDS:
        events = parts.tool_call("shell", {"command": item.get("command")}, path, call_id)
        texts, failed = [first_text(item, key) for key in _OUTPUTS], failure_flag(item)
        events += parts.tool_result(texts, path, "", call_id, failed)
    elif kind in _MCP_CALLS:
        call, result = as_object(item.get("invocation")) or item, item.get("result")
        events = parts.tool_call(first_text(call, "tool"), call.get("arguments"), path, call_id)
        body = first_value(as_object(result), "Ok", "Err") or result or item.get("error")
        is_error = "Err" in as_object(result) or bool(item.get("error"))
        failed = is_error or any_failure(failure_flag(item), failure_flag(body))
        events += parts.tool_result(blocks.texts_of(body), path, "", call_id, failed)
        parts.stamped(events, server=first_text(call, "server"))
    return parts.stamped(
        events, log_source=LogSource("codex", f"{first_text(payload, 'type')} {kind}")
    )


def _settings(payload: Object) -> list[Event]:
    events = blocks.read_tools(payload.get("dynamic_tools"), "/payload/dynamic_tools")
    for key in filter(payload.get, _INSTRUCTIONS):
        text = as_object(payload[key]).get("text", payload[key])
        events += parts.said("system", as_text(text), f"/payload/{key}")
    return events


FORMAT = LogFormat("codex", _recognises, _read)
