"""Where the GenAI, MCP and OpenInference conventions keep their text."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from agentweir.events import blocks, parts
from agentweir.events.context import Context, Object
from agentweir.events.json_values import (
    as_object,
    as_text,
    child_path,
    embedded,
    first_text,
    first_value,
    items_of,
    prose_in,
)
from agentweir.events.model import Event

MESSAGE_EVENTS = {
    **{f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")},
    "gen_ai.choice": "assistant",
}

_MESSAGES = {
    "gen_ai.system_instructions": "system",
    "gen_ai.input.messages": "user",
    "gen_ai.prompt": "user",
    "llm.input_messages": "user",
    "llm.prompts": "user",
    "gen_ai.output.messages": "assistant",
    "gen_ai.completion": "assistant",
    "llm.output_messages": "assistant",
}
_TOOL_LISTS = ("gen_ai.tool.definitions", "llm.tools", "llm.request.functions")
_DOCUMENTS = ("gen_ai.retrieval.documents", "retrieval.documents")
# OpenInference puts the name of each item's kind after its number.
_KINDS_OF_ITEM = ("message.", "message_content.", "tool_call.", "tool.", "document.", "prompt.")
_DEEPEST_KEY = 6
_NAMES_TEXT = re.compile(
    r"prompt|input|output|message|content|completion|response|result|arg|text|document|tool", re.I
)


def read_attributes(attributes: Object, path: str, span_id: str) -> list[Event]:
    if not attributes:
        return []
    path += "/attributes/"
    events, told = [], set()
    for key, role in _MESSAGES.items():
        if found := blocks.read_messages(_listed(attributes, key), path + key, role):
            events += found
            told.add(role)
    for key in _TOOL_LISTS:
        for where, tool in items_of(_listed(attributes, key), path + key):
            schema = embedded(as_object(tool).get("json_schema"))
            events += parts.tool_definition(schema or tool, where)
    for key in _DOCUMENTS:
        for where, document in items_of(_listed(attributes, key), path + key):
            text = first_text(as_object(document), "content") or as_text(document)
            events += parts.tool_result([text], where)
    kind = first_text(attributes, "openinference.span.kind").upper()
    events += _tool_use(attributes, kind == "TOOL", path, span_id)
    # Where there are messages or documents, these two only repeat them as JSON.
    if kind != "TOOL" and "user" not in told:
        given = first_text(attributes, "input.value", "gen_ai.retrieval.query.text")
        events += parts.said("user", given, path + "input.value")
    has_documents = kind == "RETRIEVER" and any(e.type == "tool_response" for e in events)
    if kind != "TOOL" and "assistant" not in told and not has_documents:
        role = "tool" if kind == "RETRIEVER" else "assistant"
        events += parts.said(role, first_text(attributes, "output.value"), path + "output.value")
    return events or _other_conventions(attributes, path)


def _other_conventions(attributes: Object, path: str) -> list[Event]:
    """The events for attributes that follow no known convention.

    Libraries have attributes of their own. Their names hint at text, but not at whose it is.
    """
    return [
        event
        for key, value in attributes.items()
        if _NAMES_TEXT.search(key) and any(prose_in(value))
        for event in parts.said("system", as_text(value), child_path(path[:-1], key))
    ]


def _tool_use(attributes: Object, is_tool_span: bool, path: str, span_id: str) -> list[Event]:
    name = first_text(attributes, "gen_ai.tool.name", "tool.name")
    call_id = first_text(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id")
    given, returned = "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"
    if is_tool_span:
        given = given if given in attributes else "input.value"
        returned = returned if returned in attributes else "output.value"
    arguments = first_value(attributes, given, "mcp.resource.uri")
    called = name or (first_text(attributes, "mcp.method.name") if arguments else "")
    events = parts.tool_call(called, arguments, path + given, call_id)
    result = blocks.texts_of(attributes.get(returned))
    events += parts.tool_result(result, path + returned, name, call_id)
    if span_id and not call_id:
        parts.stamped(events, anchor=f"span {span_id}")
    about = [first_text(attributes, "gen_ai.tool.description", "tool.description")]
    about.append(first_text(attributes, "tool.parameters"))
    if any(about):
        events += parts.description(name, "\n".join(filter(None, about)), path + "tool.description")
    return events


def read_body(event_name: str, body: Any, path: str, context: Context) -> list[Event]:
    """A log record's body: one message, a record in another format, or else unknown text."""
    if role := MESSAGE_EVENTS.get(event_name):
        body = embedded(body)
        return blocks.read_messages(as_object(body).get("message", body) or None, path, role)
    events = context.read_inner(body, context) if body else []
    return parts.tool_result([as_text(body)], path) if events is None else events


def _listed(attributes: Object, key: str) -> Any:
    """A list that is given as values, as JSON in a string, or flattened into numbered keys."""
    if key in attributes:
        return embedded(attributes[key])
    prefix = key + "."
    flat = {
        name[len(key) :]: value for name, value in attributes.items() if name.startswith(prefix)
    }
    return _unflattened(flat, 0).get("") if flat else None


def _unflattened(flat: Object, depth: int) -> Object:
    whole: Object = {}
    lists: defaultdict[str, defaultdict[int, Object]] = defaultdict(lambda: defaultdict(dict))
    for key, value in flat.items():
        name, _, rest = key.partition(".")
        number, _, inner = rest.partition(".")
        if number.isdecimal() and len(number) < 10 and depth < _DEEPEST_KEY:
            kind = next((kind for kind in _KINDS_OF_ITEM if inner.startswith(kind)), "")
            lists[name][int(number)][inner.removeprefix(kind) or "content"] = value
            if kind == "tool_call.":
                lists[name][int(number)]["type"] = "tool_call"
        else:
            whole[key.removeprefix("function.")] = value
    for name, items in lists.items():
        whole[name] = [_unflattened(items[number], depth + 1) for number in sorted(items)]
    return whole
