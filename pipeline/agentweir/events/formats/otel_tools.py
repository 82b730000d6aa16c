"""Reads a tool's call, result and failure from its span or log record."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agentweir.events import blocks, parts
from agentweir.events.context import Object
from agentweir.events.dialects import result_blocks, standard_message
from agentweir.events.failures import any_failure, failure_flag, truth_of
from agentweir.events.formats import otel_keys as keys
from agentweir.events.formats.otel_attributes import is_from_strands
from agentweir.events.formats.span import TraceSpan, label_of
from agentweir.events.json_values import as_object, as_text, embedded, first_text, json_within
from agentweir.events.model import Event, LogSource

_SIGNS_OF_A_TOOL = frozenset({*keys.TOOL_NAME, *keys.ARGUMENTS, *keys.RESULT, keys.RESOURCE})
_LONGEST_ENTRY = 100
_DSPY_CALL = ".__call__"
_HAND_OFF = "langgraph.errors.ParentCommand"


class ToolSpan(NamedTuple):
    name: str
    call_id: str
    server: str
    log_source: LogSource


class _Value(NamedTuple):
    path: str
    value: Any


class _Returned(NamedTuple):
    """A result without the wrappings that frameworks give it, and what those say of it."""

    value: Any
    call_id: str = ""
    failed: bool | None = None


def tool_of(span: TraceSpan) -> ToolSpan | None:
    """The tool that a span is about, if any."""
    attributes = span.attributes
    if span.kind not in keys.TOOL_KINDS and _SIGNS_OF_A_TOOL.isdisjoint(attributes):
        return None
    # The OpenAI Agents SDK gives two agents' names as a tool's input and output.
    if span.name.startswith("handoff to ") and _SIGNS_OF_A_TOOL.isdisjoint(attributes):
        return None
    # Claude Code calls every MCP tool `mcp_tool`, and names it among the parameters.
    details = as_object(embedded(attributes.get("tool_parameters")))
    name = first_text(details, "mcp_tool_name") or label_of(attributes, keys.TOOL_NAME)
    if not name and span.kind in keys.TOOL_KINDS and "openinference.span.kind" not in attributes:
        name = first_text(attributes, "traceloop.entity.name") or span.name
    elif not name and span.name.endswith(_DSPY_CALL):
        name = span.name.removesuffix(_DSPY_CALL)
    server = label_of(attributes, keys.SERVER) or label_of(details, keys.SERVER)
    entry = f"tool {span.side} {span.name[:_LONGEST_ENTRY].replace(name[:_LONGEST_ENTRY], '')}"
    return ToolSpan(
        name, label_of(span.labels(), keys.CALL_ID), server, LogSource(span.source, entry)
    )


def read_tool(span: TraceSpan, tool: ToolSpan) -> list[Event]:
    given = _values(
        span, keys.ARGUMENTS, keys.ARGUMENTS_IF_A_TOOL, ("gen_ai.tool.message", "content")
    )
    given = given or _values(span, [keys.RESOURCE], ())
    returned = _values(span, keys.RESULT, keys.RESULT_IF_A_TOOL, ("gen_ai.choice", "message"))
    results = [_result(span, value) for _, value in returned]
    call_id = tool.call_id or next((result.call_id for result in results if result.call_id), "")
    failed = any_failure(_failed(span), *(result.failed for result in results))
    arguments = [form for _, value in given for form in _arguments(span, value)]
    name = tool.name or (first_text(span.attributes, "mcp.method.name") if arguments else "")
    path = given[0].path if given else span.pointer(keys.ARGUMENTS[0])
    first, *others = arguments or [None]
    events = parts.tool_call(name, first, path, call_id, map(as_text, others))
    parts.stamped(events, is_bare_name=not any(event.content for event in events))
    parts.stamped(events, is_partial=path.endswith(keys.SOME_ARGUMENTS))
    texts = [*blocks.texts_of(results[0].value)] if results else []
    path = returned[0].path if returned else f"{span.path}/status"
    events += parts.tool_result([*texts, *_errors(span)], path, tool.name, call_id, failed)
    if span.span_id and not call_id:
        parts.stamped(events, anchor=f"span {span.span_id}")
    # Agno has the call's arguments where others describe the parameters.
    about = [first_text(span.attributes, key) for key in keys.DESCRIPTION]
    about = [text for text in about if text not in arguments]
    if any(about):
        events += parts.description(tool.name, about, span.pointer("tool.description"))
    parts.stamped(events, server=tool.server, log_source=tool.log_source)
    if events and failed and not any(event.failed for event in events):
        # With a log source, it would lend its identity to the message that a model is given later.
        silent = parts.silent_failure(path, tool.name, call_id)
        events += parts.stamped(silent, server=tool.server, anchor=call_id or span.span_id)
    return events


def read_error(span: TraceSpan) -> list[Event]:
    """The failure of a span that is no tool's. Each span above a failed tool repeats its error."""
    for event in span.events:
        # LangGraph raises this to hand off. It holds the conversation, which other spans list.
        if event.attributes.get("exception.type") == _HAND_OFF:
            span.rest.pop("status", None)
            event.attributes.pop("exception.stacktrace", None)
            return []
    events = parts.tool_result(
        _errors(span), f"{span.path}/status", failed=span.failed is not False
    )
    anchor = f"error {span.trace_id}" if span.trace_id else ""
    return (
        parts.stamped(events, anchor=anchor, log_source=LogSource(span.source, "error"))
        if events
        else []
    )


def _failed(span: TraceSpan) -> bool | None:
    """What a tool's span says by its status, or a log record by its attributes."""
    attributes = span.attributes
    is_error = bool(attributes.get("error.type")) or (span.failed is None and any(_errors(span)))
    return is_error or any_failure(
        span.failed, failure_flag({"success": attributes.get("success")})
    )


def _errors(span: TraceSpan) -> list[str]:
    """A failure's message in each of its forms, the plainest first. A model reads them."""
    if not span.events and span.attributes.keys().isdisjoint(keys.ERROR):
        return [span.error]
    holders = [*(event.attributes for event in span.events), span.attributes]
    texts = [own[key] for key in keys.ERROR for own in holders if type(own.get(key)) is str]
    return [*texts[:1], span.error, *texts[1:]]


def _values(
    span: TraceSpan,
    names: Sequence[str],
    if_a_tool: Sequence[str],
    strands: tuple[str, str] = ("", ""),
) -> list[_Value]:
    """The values under these keys, on the span and on its events.

    ``strands`` is the event and the key in which Strands has the value.
    """
    is_tool = span.kind in keys.TOOL_KINDS or not span.kind
    names = (*names, *if_a_tool) if is_tool else names
    own = span.attributes
    found = [_Value(span.pointer(key), _parsed(key, own[key])) for key in names if key in own]
    for name, attributes, path in span.events:
        if name == "tool.output":
            found += [_Value(path, attributes[key]) for key in names if key in attributes]
        elif name == strands[0] and is_from_strands(span):
            found.append(_Value(path, json_within(attributes.get(strands[1]))))
    return [each for each in found if each.value is not None]


def _parsed(key: str, value: Any) -> Any:
    return value if key in keys.AS_WRITTEN else json_within(value)


def _arguments(span: TraceSpan, value: Any) -> list[Any]:
    """The arguments, in each form that they are given. OpenLLMetry wraps those of LangChain."""
    wrapper = _if_wrapped(span, value)
    if "input_str" in wrapper:
        return [form for key in ("inputs", "input_str") if (form := wrapper.get(key)) is not None]
    return [value]


def _result(span: TraceSpan, value: Any) -> _Returned:
    wrapper = _if_wrapped(span, value)
    value = wrapper["output"] if wrapper.keys() == {"output", "kwargs"} else value
    if is_from_strands(span):
        return _Returned(result_blocks(embedded(value)))
    if (
        type(value) is str
        and '"raw_input"' in value
        and "raw_output" in (own := as_object(embedded(value)))
    ):
        # LlamaIndex logs the call's arguments again, and the result in two forms.
        return _Returned(own["raw_output"], failed=failure_flag(own))
    if type(value) is dict or (type(value) is str and '"tool_call_id"' in value):
        own = as_object(embedded(value))
        # LangGraph's hand-off returns the whole conversation, which ends with its own result.
        state = as_object(own.get("update")).get("messages") if "goto" in own else None
        message = standard_message(as_object(state[-1]) if type(state) is list and state else own)
        if message.get("role") == "tool" and "tool_call_id" in message:
            call_id = first_text(message, "tool_call_id")
            return _Returned(message.get("content"), call_id, failure_flag(message))
    # An MCP tool's span is OK if the server answered at all.
    return _Returned(value, failed=truth_of(as_object(value).get("isError")))


def _if_wrapped(span: TraceSpan, value: Any) -> Object:
    return as_object(embedded(value)) if "traceloop.span.kind" in span.attributes else {}
