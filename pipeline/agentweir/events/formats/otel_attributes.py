"""Reads the messages, tools and documents that a span or log record tells of."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from agentweir.events import blocks, parts
from agentweir.events.context import Context, Object
from agentweir.events.duplicates import DOCUMENTS
from agentweir.events.formats import otel_keys as keys
from agentweir.events.formats.span import SpanEvent, TraceSpan
from agentweir.events.ignored import is_ignored
from agentweir.events.json_values import (
    as_object,
    as_text,
    embedded,
    first_text,
    items_of,
    json_within,
    lower_case,
    values_in,
)
from agentweir.events.model import Event, LogSource, Speaker
from agentweir.events.payloads import read_payload
from agentweir.events.reprs import is_repr

# OpenInference puts the name of each item's kind after its number.
_KINDS_OF_ITEM = (
    *("message.", "message_content.", "tool_call.", "tool.", "document.", "prompt."),
    "completion.",
)
_DEEPEST_KEY = 6
_LISTS = dict.fromkeys((*keys.MESSAGES, *keys.TOOL_LISTS, *keys.DOCUMENTS))
_REPLIES = [key for key, role in keys.MESSAGES.items() if role == "assistant"]
_FLATTENED = tuple(f"{key}." for key in _LISTS)


def read_conversation(span: TraceSpan, context: Context, *, is_tool: bool) -> list[list[Event]]:
    """The span's own listing of the conversation, and then each copy that it holds of it."""
    listing = _read_attributes(span.attributes, span.pointer, span.source)
    # On a tool's span, the input and output are the call's.
    is_step = span.kind not in keys.TOOL_KINDS and bool(span.kind or not is_tool)
    inputs, outputs = _read_bodies(span, is_step)
    told = {event.type for event in listing + inputs if event.content or event.tool_name}
    if is_step and not inputs and "llm_input" not in told:
        listing += _read_plain(span, keys.INPUT, "user")
    if span.kind in keys.RETRIEVER_KINDS:
        listing += [] if "tool_response" in told else _read_plain(span, keys.OUTPUT, "tool")
    elif is_step and not outputs and not _has_reply(span, listing):
        listing += _read_plain(span, keys.OUTPUT, "assistant")
    listing += _read_log(span, context)
    for event in span.events:
        listing += _read_event(event, span, is_tool)
    return [listing, inputs + outputs] if inputs or outputs else [listing]


def is_from_strands(span: TraceSpan) -> bool:
    return first_text(span.attributes, "gen_ai.system", "gen_ai.provider.name") == "strands-agents"


def _read_attributes(attributes: Object, pointer: Callable[[str], str], source: str) -> list[Event]:
    lists = _lists(attributes)
    events = []
    for key in filter(lists.__contains__, keys.MESSAGES):
        role = keys.MESSAGES[key]
        if _is_other_json(lists[key]):
            events += read_payload(lists[key], pointer(key), role, is_model_call=False)
        else:
            events += blocks.read_messages(_messages(key, lists[key], role), pointer(key), role)
    for key in filter(attributes.get, keys.THOUGHTS):
        events += parts.reasoning([as_text(attributes[key])], pointer(key))
    for key in filter(attributes.get, keys.TEXTS):
        events += parts.said(keys.TEXTS[key], as_text(attributes[key]), pointer(key))
    for key in filter(lists.get, keys.TOOL_LISTS):
        for where, tool in items_of(lists[key], pointer(key)):
            schema = embedded(as_object(tool).get("json_schema"))
            events += blocks.read_tools(schema or embedded(tool), where)
    for key in filter(lists.get, keys.DOCUMENTS):
        for where, document in items_of(lists[key], pointer(key)):
            text = first_text(as_object(document), "content") or as_text(document)
            events += parts.stamped(
                parts.tool_result([text], where), log_source=LogSource(source, DOCUMENTS)
            )
    return events


def _is_other_json(value: Any) -> bool:
    """Whether a key for messages holds something else, as on the spans of Gemini CLI's tools."""
    first = value[0] if type(value) is list and value else value
    return type(first) is dict and not {"request", "args"}.isdisjoint(first) and "role" not in first


def _messages(key: str, value: Any, role: str) -> Any:
    if type(value) is not list or role != "assistant":
        return value
    if key == "ai.response.toolCalls":
        return [{"type": "tool-call"} | call if type(call) is dict else call for call in value]
    # Gemini CLI files its answers under the system's role, which no model can speak in.
    return [m | {"role": role} if as_object(m).get("role") == "system" else m for m in value]


def _has_reply(span: TraceSpan, listing: list[Event]) -> bool:
    replies = tuple(map(span.pointer, _REPLIES)) if listing else ()
    return any(event.path.startswith(replies) for event in listing)


def _read_bodies(span: TraceSpan, is_step: bool) -> tuple[list[Event], list[Event]]:
    """The messages within the JSON that a function or a model took, and within what it gave."""
    attributes, kind = span.attributes, span.kind
    bodies = [(key, keys.MODEL_BODIES[key], True) for key in keys.MODEL_BODIES if key in attributes]
    if is_step and kind not in keys.RETRIEVER_KINDS:
        for names, role in ((keys.INPUT, "user"), (keys.OUTPUT, "assistant")):
            key = next(filter(attributes.get, names), None)
            bodies += [(key, role, kind in keys.MODEL_KINDS)] if key else []
    found: dict[str, list[Event]] = {"user": [], "assistant": []}
    for key, role, is_model_call in bodies:
        value = embedded(attributes[key])
        found[role] += read_payload(value, span.pointer(key), role, is_model_call=is_model_call)
    return found["user"], found["assistant"]


def _read_plain(span: TraceSpan, names: tuple[str, ...], role: str) -> list[Event]:
    """An input or output that holds no messages. On a span of no known kind, it is only guessed."""
    key = next(filter(span.attributes.get, names), None)
    if not key:
        return []
    value = json_within(span.attributes[key])
    # The sweep takes the texts out of a program's objects, and drops those that are copies.
    if role != "tool" and any(map(is_repr, values_in(value))):
        return []
    is_known = span.kind in keys.AGENT_KINDS | keys.MODEL_KINDS | keys.RETRIEVER_KINDS
    if key in keys.AS_WRITTEN:
        value = span.attributes[key]
    elif not is_known or (type(value) is not str and role != "tool"):
        return []
    events = parts.said(role, as_text(value), span.pointer(key))
    if role != "tool" and span.parent_id and span.kind not in keys.DIALOGUE_KINDS:
        # One step of a chain takes and gives whatever the others left, such as a tool's result.
        parts.stamped(events, speaker=Speaker.UNKNOWN)
    is_last_word = role == "assistant" and span.kind not in keys.MODEL_KINDS
    return parts.stamped(events, time=span.end) if is_last_word else events


def _read_log(span: TraceSpan, context: Context) -> list[Event]:
    """A log record's body: one message, a record in another format, or else unknown text."""
    if not span.is_log:
        return []
    body, path = span.body, f"{span.path}/body"
    if role := keys.MESSAGE_EVENTS.get(span.name):
        return _read_message_event(embedded(body), path, role)
    events = []
    if span.name in keys.TEXT_OF_EVENT:
        key, role = keys.TEXT_OF_EVENT[span.name]
        events += parts.said(role, first_text(span.attributes, key), span.pointer(key))
    span.rest.pop("body", None)
    if not body or (type(body) is str and is_ignored("name", body)):
        return events
    inner = context.read_inner(body, context)
    if inner is not None:
        return events + inner
    if type(body) is str and span.name.startswith(keys.SUMMARISED_EVENTS):
        return events + parts.notice([body], path)
    return [*events, parts.guessed(as_text(body), path, "body")]


def _read_event(event: SpanEvent, span: TraceSpan, is_tool: bool) -> list[Event]:
    name, attributes, path = event
    role = keys.MESSAGE_EVENTS.get(name)
    if is_from_strands(span) and (is_tool or role):
        return [] if is_tool else _read_strands_message(attributes, path, role or "")
    if role:
        return _read_message_event(attributes, path, role)
    return _read_attributes(attributes, f"{path}/attributes/".__add__, span.source)


def _read_strands_message(attributes: Object, path: str, role: str) -> list[Event]:
    """Strands writes Bedrock's blocks as JSON."""
    events = []
    for key in filter(attributes.get, ("content", "message", "tool.result")):
        value = embedded(attributes[key])
        message = {"role": role, "content": value if type(value) is list else attributes[key]}
        events += blocks.read_message(message, path)
    return events


def _read_message_event(body: Any, path: str, role: str) -> list[Event]:
    message = as_object(body).get("message", body)
    # Google ADK sends every turn as a user's message, with the true one inside.
    inner = as_object(as_object(message).get("content"))
    if "parts" in inner:
        message = inner if lower_case(inner.get("role")) else inner | {"role": role}
    return blocks.read_messages(message or None, path, role)


def _lists(attributes: Object) -> Object:
    """The lists, whether given as values, as JSON in a string, or flattened into numbered keys."""
    whole: Object = {}
    flat: dict[str, Object] = {}
    for name, value in attributes.items():
        if name in _LISTS:
            whole[name] = embedded(value)
        if name.startswith(_FLATTENED):
            key = next(key for key in _LISTS if name.startswith(f"{key}."))
            flat.setdefault(key, {})[name[len(key) :]] = value
    if not flat:
        return whole
    return {key: _unflattened(values, 0).get("") for key, values in flat.items()} | whole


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
