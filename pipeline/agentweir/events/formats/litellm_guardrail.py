"""What LiteLLM sends to a generic guardrail: a request or a response, of a model or an MCP tool."""

from agentweir.events import blocks, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.formats.model_api import read_call
from agentweir.events.json_values import as_object, as_text, first_text, items_of, strings_in
from agentweir.events.model import Event
from agentweir.events.sweep import with_unread

PROMPT, CALLS, ANSWER, MCP_CALL, MCP_RESULT = "prompt", "calls", "answer", "mcp call", "mcp result"
SESSION_KEYS: tuple[str, ...] = ("litellm_trace_id", "litellm_call_id")

_FOR_THE_MODEL = ("texts", "structured_messages", "tools", "tool_calls")


def stage_of(record: Object) -> str:
    """Empty for any other record. Only a model's request or response names the model."""
    is_of_a_model = bool(record.get("model") or record.get("structured_messages"))
    if record.get("input_type") == "request":
        return MCP_CALL if not is_of_a_model and _only_tool(record) else PROMPT
    if record.get("input_type") != "response":
        return ""
    return CALLS if record.get("tool_calls") else ANSWER if is_of_a_model else MCP_RESULT


def _recognises(record: Object) -> bool:
    return "input_type" in record and not record.keys().isdisjoint(("request_data", *SESSION_KEYS))


def _read(record: Object, context: Context) -> list[Event]:
    stage, session = stage_of(record), first_text(record, *SESSION_KEYS) or context.session_id
    texts = [as_text(text) for _, text in items_of(record.get("texts"))]
    if stage == MCP_CALL:
        events = _mcp_call(record, texts)
    elif stage == MCP_RESULT:
        events = parts.tool_result(texts, "/texts")
    elif stage == PROMPT:
        messages = record.get("structured_messages") or [_said("user", text) for text in texts]
        request = {"messages": messages, "tools": record.get("tools")}
        events = read_call(request, "", None, "", context, session)
    else:
        reply = _said("assistant", "\n".join(texts)) | {"tool_calls": record.get("tool_calls")}
        events = read_call({}, "", reply, "", context, session)
    caller = as_object(record.get("request_data"))
    context.session_id = session
    context.agent_id = first_text(caller, "user_api_key_alias") or context.agent_id
    user = first_text(caller, "user_api_key_end_user_id", "user_api_key_user_id")
    context.user_id = user or context.user_id
    return with_unread({key: record.get(key) for key in _FOR_THE_MODEL}, events, texts)


def _said(role: str, text: str) -> Object:
    return {"role": role, "content": text}


def _only_tool(record: Object) -> Object:
    tools = [as_object(tool) for _, tool in items_of(record.get("tools"))]
    return as_object(tools[0].get("function")) if len(tools) == 1 else {}


def _mcp_call(record: Object, texts: list[str]) -> list[Event]:
    """The texts are the tool's descriptions, and then the arguments' values without names."""
    tool = _only_tool(record)
    described = {*strings_in(tool)}
    arguments = [text for text in texts if text not in described]
    events = blocks.read_tools(record["tools"], "/tools")
    # A tool that is only being listed comes with its description or schema, and no arguments.
    if arguments or not (texts or as_object(tool.get("parameters")).get("properties")):
        events += parts.tool_call(first_text(tool, "name"), {"arguments": arguments}, "/texts")
    return events


FORMAT = LogFormat("litellm_guardrail", _recognises, _read, is_swept=False)
