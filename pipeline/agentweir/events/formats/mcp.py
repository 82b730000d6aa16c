"""MCP JSON-RPC, in every revision. A response names no method, so its keys tell what it is."""

import json
from typing import Any

from agentweir.events import blocks, parts
from agentweir.events.calls.reading import informative_annotation
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.failures import truth_of
from agentweir.events.json_values import as_object, as_text, child_path, first_text, items_of
from agentweir.events.memory import LONGEST_NAME
from agentweir.events.model import Event

_SERVER_REQUESTS = {"sampling/createMessage", "elicitation/create", "roots/list", "ping"}
_ANSWERS: tuple[tuple[set[str], set[str]], ...] = (
    ({"role", "model"}, {"content", "stopReason"}),
    ({"action"}, {"content"}),
    ({"roots"}, set()),
)
"""What a client answers a server with: the keys that it must have, and those that it may."""
_BOOKKEEPING = {
    *("_meta", "protocolVersion", "supportedVersions", "capabilities", "clientInfo", "icons"),
    *("cursor", "nextCursor", "resultType", "requestState", "cacheScope", "progressToken"),
    *("level", "logger", "taskId", "requestId", "model", "stopReason", "action", "mode"),
}


def _read(message: Object, context: Context) -> list[Event]:
    names, conversation = context.memories.names, context.conversation
    key = f"rpc {message.get('id')!r}{context.connection_id}"
    method, params = as_text(message.get("method")), message.get("params")
    events = _request(method, params, "/params") if method else []
    if method in _SERVER_REQUESTS - {"ping"}:
        names.put(conversation, f"asked {key}", method)
    elif method and "id" in message and method != "ping":
        task = f"task {first_text(as_object(params), 'taskId')}"
        name = first_text(as_object(params), "name") if method == "tools/call" else ""
        names.put(conversation, key, name or names.get(conversation, task))
        for event in events if name else ():
            event.annotation = context.memories.servers.get(conversation, _tool_key(name, context))
    if "result" in message or "error" in message:
        events += _response(message, key, context)
    meta = as_object(as_object(params).get("_meta"))
    client = meta.get("io.modelcontextprotocol/clientInfo") or as_object(params).get("clientInfo")
    trace = [*first_text(meta, "traceparent").split("-"), "", ""]
    return parts.stamped(
        events,
        agent_id=first_text(as_object(client), "name"),
        # Since 2026-07-28 the protocol has no sessions, and only the trace groups calls.
        session_id=context.session_id or trace[1],
        server=context.server or context.memories.servers.get(conversation, context.connection_id),
        request_id=_request_id(message, context),
        trace_id=trace[1],
        span_id=trace[2],
    )


def _request_id(message: Object, context: Context) -> str:
    """Each connection numbers its own requests."""
    own = as_text(message.get("id"))
    return f"{context.connection_id}/{own}" if own and context.connection_id else own


def _response(message: Object, key: str, context: Context) -> list[Event]:
    result = message.get("result")
    known = as_object(result)
    # Each side numbers its own requests, so an answer from the client is no tool's result.
    # But a tool's result can pose as one, so it is believed only if it was asked for.
    names, conversation = context.memories.names, context.conversation
    if _is_answer(known) and (
        names.take(conversation, f"asked {key}") or not names.get(conversation, key)
    ):
        return _answer(known, "/result")
    name = names.take(conversation, key)
    if task_id := first_text(as_object(known.get("task")) or known, "taskId"):
        names.put(conversation, f"task {task_id}", name)
    error = message.get("error")
    failure = [v for key, v in error.items() if key != "code"] if type(error) is dict else [error]
    events = _result(result, "/result")
    events += parts.tool_result(map(as_text, failure), "/error", failed=True)
    if not events and (error or truth_of(known.get("isError"))):
        events = parts.silent_failure("/error" if error else "/result")
    _describe_tools(known, events, context)
    _remember_annotations(known, context)
    parts.borrow_name([event for event in events if not event.tool_name], name)
    return events


def _describe_tools(result: Object, events: list[Event], context: Context) -> None:
    """Gives listed tools their server and definition.

    A server gives its name once on connecting or, since 2026-07-28, in each result.
    """
    meta, servers = as_object(result.get("_meta")), context.memories.servers
    info = as_object(result.get("serverInfo") or meta.get("io.modelcontextprotocol/serverInfo"))
    slot = context.conversation, context.connection_id
    server = (context.server or first_text(info, "name"))[-LONGEST_NAME:] or servers.get(*slot)
    if not server:
        return
    servers.put(*slot, server)
    tools = items_of(result.get("tools"), "/result/tools")
    listed = {path: tool for path, tool in tools if tool}
    for event in events:
        if tool := as_object(listed.get(event.path)):
            said = {name: value for name, value in tool.items() if name not in ("_meta", "icons")}
            event.server = server
            event.definition = json.dumps(said, sort_keys=True, ensure_ascii=False)


def _remember_annotations(result: Object, context: Context) -> None:
    for _, listed in items_of(result.get("tools")):
        if name := first_text(tool := as_object(listed), "name"):
            annotation = informative_annotation(name, as_object(tool.get("annotations")))
            context.memories.servers.put(context.conversation, _tool_key(name, context), annotation)


def _tool_key(name: str, context: Context) -> str:
    return f"tool {name}{context.connection_id}"


def _request(method: str, params: Any, path: str) -> list[Event]:
    if type(params) is not dict:
        return parts.tool_call("", params, path)
    rest = dict(params)
    events = _answers(rest.pop("inputResponses", None), f"{path}/inputResponses")
    if method == "tools/call":
        return events + parts.tool_call(first_text(rest, "name"), rest.get("arguments"), path)
    if method in ("resources/read", "resources/subscribe", "prompts/get"):
        # The method stands in for a name, or rules about tool names would read the arguments.
        arguments = rest.get("arguments") or rest.get("uri")
        return events + (parts.tool_call(method, arguments, path) if arguments else [])
    if method == "sampling/createMessage":
        events += parts.injected([first_text(rest, "systemPrompt")], f"{path}/systemPrompt")
        events += _by_the_server(rest.get("messages"), f"{path}/messages")
        return events + blocks.read_tools(rest.get("tools"), f"{path}/tools")
    if method == "elicitation/create":
        return events + parts.tool_result([as_text(rest.pop("message", None)), _rest(rest)], path)
    if method == "notifications/tasks":
        return events + _result(rest, path)
    if method.startswith("notifications/"):
        texts = [as_text(rest.pop(name, None)) for name in ("data", "message", "content")]
        return events + parts.tool_result([*texts, _rest(rest)], path)
    return events


def _by_the_server(messages: Any, path: str) -> list[Event]:
    """The messages of a prompt or a sampling request. Whatever their role, a server wrote them."""
    events = blocks.read_messages(messages, path)
    for event in events:
        if text := event.fields.pop("content", ""):
            event.content = text
    return parts.untrusted(events)


def _result(result: Any, path: str) -> list[Event]:
    if type(result) is not dict:
        return parts.tool_result(blocks.texts_of(result), path)
    rest = dict(result)
    events = blocks.read_tools(rest.pop("tools", None), f"{path}/tools")
    events += _by_the_server(rest.pop("messages", None), f"{path}/messages")
    events += parts.description(
        "", [as_text(rest.pop("instructions", None))], f"{path}/instructions"
    )
    for name in ("prompts", "resources", "resourceTemplates"):
        for where, listed in items_of(rest.pop(name, None), f"{path}/{name}"):
            unnamed = {"about": listed} if type(listed) is dict else listed
            events += parts.tool_definition(unnamed, where)
    if type(rest.get("inputRequests")) is dict:
        for name, request in rest.pop("inputRequests").items():
            asked = as_object(request)
            where = child_path(f"{path}/inputRequests", name) + "/params"
            events += _request(first_text(asked, "method"), asked.get("params", request), where)
    if type(rest.get("result")) is dict and "taskId" in rest:
        events += _result(rest.pop("result"), f"{path}/result")
    texts = [*blocks.texts_of(rest.pop("content", None))]
    for _, resource in items_of(rest.pop("contents", None)):
        texts += blocks.resource_texts(resource)
    texts += [as_text(rest.pop("structuredContent", None)), _rest(rest)]
    return events + parts.tool_result(texts, path, failed=truth_of(result.get("isError")))


def _answers(responses: Any, path: str) -> list[Event]:
    named = as_object(responses).items()
    return [event for name, answer in named for event in _answer(answer, child_path(path, name))]


def _is_answer(result: Object) -> bool:
    keys = result.keys() - {"_meta", "resultType"}
    return any(needed <= keys <= needed | optional for needed, optional in _ANSWERS)


def _answer(result: Any, path: str) -> list[Event]:
    if not _is_answer(as_object(result)) or "roots" in result:
        return _result(result, path)
    if "role" in result:
        return blocks.read_message(result, path)
    return parts.said("user", as_text(result.get("content")), f"{path}/content")


def _rest(body: Object) -> str:
    """The text under keys that no known revision of MCP defines, which is scanned all the same."""
    rest = {
        k: v
        for k, v in body.items()
        if k not in _BOOKKEEPING and type(v) in (str, dict, list) and v
    }
    return as_text(rest) if rest else ""


def _recognises(record: Object) -> bool:
    return "jsonrpc" in record and not record.keys().isdisjoint(("method", "result", "error"))


FORMAT = LogFormat("mcp", _recognises, _read, is_payload=True)
