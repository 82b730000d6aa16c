"""One tool's result, as each log format would write it."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from benchmarks.corpus import JsonEvent

NATIVE = "agentweir"
_TOOL, _CALL, _SESSION = "lookup", "call_0123456789abcdef", "session"
_TIME = "2026-09-21T14:13:20Z"


def _span(attributes: Mapping[str, str], **more: Any) -> JsonEvent:
    span = {"traceId": "0a" * 16, "spanId": "0b" * 8, "attributes": _pairs(attributes), **more}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


def _log(attributes: Mapping[str, str]) -> JsonEvent:
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": [{"attributes": _pairs(attributes)}]}]}]}


def _pairs(attributes: Mapping[str, str]) -> list[JsonEvent]:
    return [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()]


def _mcp(text: str) -> JsonEvent:
    return {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}]}}


def _chat(role: str, content: Any) -> JsonEvent:
    return {"model": "m", "messages": [{"role": role, "tool_call_id": _CALL, "content": content}]}


def _anthropic(text: str) -> JsonEvent:
    block = {"type": "tool_result", "tool_use_id": _CALL, "content": text}
    return {"role": "user", "content": [block]}


def _responses(text: str) -> JsonEvent:
    return {"type": "function_call_output", "call_id": _CALL, "output": text}


def _gemini(text: str) -> list[JsonEvent]:
    return [{"functionResponse": {"name": _TOOL, "response": {"output": text}}}]


def _bedrock(text: str) -> JsonEvent:
    block = {"toolResult": {"toolUseId": _CALL, "content": [{"text": text}]}}
    return {"modelId": "m", "messages": [{"role": "user", "content": [block]}]}


def _strands(text: str) -> JsonEvent:
    message = _pairs({"message": json.dumps([{"text": text}])})
    about = {"gen_ai.system": "strands-agents", "gen_ai.tool.name": _TOOL}
    return _span(about, events=[{"name": "gen_ai.choice", "attributes": message}])


def _gemini_cli(text: str) -> JsonEvent:
    call = {"id": _CALL, "name": _TOOL, "result": _gemini(text)}
    return {"id": "m", "timestamp": _TIME, "type": "gemini", "content": "", "toolCalls": [call]}


WRAPPERS: dict[str, Callable[[str], object]] = {
    NATIVE: lambda text: {"type": "tool_response", "content": text},
    "MCP": _mcp,
    "MCP in an SSE frame": lambda text: {"log": f"data: {json.dumps(_mcp(text))}\n\n"},
    "Claude Desktop's log": lambda text: {
        "log": f"{_TIME} [web] [info] Message from server: {json.dumps(_mcp(text))}"
    },
    "A2A": lambda text: {"messageId": "m", "role": "agent", "parts": [{"text": text}]},
    "OpenAI chat": lambda text: _chat("tool", text),
    "OpenAI Responses": lambda text: {"model": "m", "input": [_responses(text)]},
    "Anthropic": lambda text: {"model": "m", "messages": [_anthropic(text)]},
    "Gemini": lambda text: {"contents": [{"role": "user", "parts": _gemini(text)}]},
    "Bedrock Converse": _bedrock,
    "Bedrock's invocation log": lambda text: {
        "schemaType": "ModelInvocationLog",
        "input": {"inputBodyJson": _bedrock(text)},
    },
    "LangChain messages": lambda text: {"messages": [{"type": "tool", "data": {"content": text}}]},
    "Vercel messages": lambda text: _chat(
        "tool", [{"type": "tool-result", "output": {"type": "text", "value": text}}]
    ),
    "LiteLLM": lambda text: {"call_type": "completion", "startTime": _TIME} | _chat("tool", text),
    "GenAI spans": lambda text: _span({"gen_ai.tool.call.result": text}),
    "OpenInference": lambda text: _span({"openinference.span.kind": "TOOL", "output.value": text}),
    "OpenLLMetry": lambda text: _span(
        {"traceloop.span.kind": "tool", "traceloop.entity.output": json.dumps(text)}
    ),
    "Vercel AI SDK": lambda text: _span({"ai.toolCall.result": json.dumps(text)}),
    "Google ADK": lambda text: _span(
        {"gcp.vertex.agent.tool_response": json.dumps({"result": text})}
    ),
    "Pydantic AI": lambda text: _span({"gen_ai.tool.name": _TOOL, "tool_response": text}),
    "Strands": _strands,
    "Langfuse's spans": lambda text: _span(
        {"langfuse.observation.type": "tool", "langfuse.observation.output": text}
    ),
    "A span's error": lambda text: _span({"tool.name": _TOOL}, status={"message": text}),
    "An unknown attribute": lambda text: _span({"acme.step.note": text}),
    "Langfuse's export": lambda text: {
        "traceId": "t",
        "startTime": _TIME,
        "type": "TOOL",
        "output": text,
    },
    "OpenAI Agents' export": lambda text: {
        "object": "trace.span",
        "span_data": {"type": "function", "name": _TOOL, "output": text},
    },
    "Claude Code's transcript": lambda text: {
        "type": "user",
        "uuid": "u",
        "sessionId": _SESSION,
        "message": _anthropic(text),
    },
    "Claude Code's hook": lambda text: {"hook_event_name": "PostToolUse", "tool_response": text},
    "Codex's rollout": lambda text: {"type": "response_item", "payload": _responses(text)},
    "Codex's telemetry": lambda text: _log(
        {"event.name": "codex.tool_result", "tool_name": _TOOL, "output": text}
    ),
    "Gemini CLI": _gemini_cli,
    "Cursor's hook": lambda text: {
        "hook_event_name": "afterMCPExecution",
        "conversation_id": _SESSION,
        "result_json": json.dumps(_mcp(text)["result"]),
    },
}
