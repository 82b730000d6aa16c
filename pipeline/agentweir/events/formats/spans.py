"""Reads a batch of spans and log records as the steps of their conversations."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from agentweir.base.times import parse_time
from agentweir.events import conversation, parts
from agentweir.events.attributes import abridged
from agentweir.events.context import Context, Object
from agentweir.events.duplicates import MESSAGES
from agentweir.events.formats import otel_attributes, otel_tools
from agentweir.events.formats import otel_keys as keys
from agentweir.events.formats.otel_copies import without_copies
from agentweir.events.formats.otel_subagents import with_subagents
from agentweir.events.formats.span import TraceSpan, label_of
from agentweir.events.formats.trace_labels import TraceLabels, keep_as_session, labels_of_each
from agentweir.events.json_values import first_text
from agentweir.events.model import LONGEST_ID, Event, LogSource
from agentweir.events.sweep import Sweep

SHARING_IN_FULL = 8
"""The spans of a resource, and the events of a span, that get its long attributes whole."""

_MOST_COPIED = 16


def read_spans(
    spans: Sequence[TraceSpan], context: Context, around: Sequence[tuple[str, Any]] = ()
) -> list[Event]:
    """The events of the spans, in the order in which they ended.

    ``around`` is the rest of the record, as paths and values, which is swept for text as well.
    """
    spans = sorted(spans, key=_ending)
    labels = [*map(_with_stand_ins, spans, labels_of_each(spans, context))]
    labels = with_subagents(spans, labels, context)
    read = [_read(span, own, context) for span, own in zip(spans, labels, strict=True)]
    sweep = Sweep([event for events in read for event in events])
    result: list[Event] = []
    last_ends: dict[str, float] = {}
    first_tools: dict[tuple[str, str], int] = {}
    prompts: dict[int, list[Event]] = {}
    for span, own, events in zip(spans, labels, read, strict=True):
        if guesses := sweep.unread(span.rest, span.path):
            events += parts.stamped(guesses, log_source=LogSource(span.source, "rest"))
        if events and own.session == span.trace_id != "":
            keep_as_session(span.trace_id, context)
        # What ended while a tool ran, such as a sub-agent's work, came before its result.
        if last_ends.get(span.trace_id, 0) > _seconds(span.start):
            parts.stamped([e for e in events if _is_own_result(e)], time=span.end)
        last_ends[span.trace_id] = _ending(span)
        events = without_copies(_labelled(events, span, own, context), span, context)
        if span.kind in keys.TOOL_KINDS and events:
            first_tools.setdefault((span.trace_id, span.parent_id), len(result))
        # A model's span can end after the tools that it called, but its prompts came before them.
        elif _is_model_call(span) and (key := (span.trace_id, span.span_id)) in first_tools:
            asked = [event for event in events if event.type == "llm_input"]
            prompts.setdefault(first_tools[key], []).extend(asked)
            events = [event for event in events if event.type != "llm_input"]
        result += events
    if prompts:
        result = [e for place, own in enumerate(result) for e in (*prompts.get(place, ()), own)]
    unread = [event for path, value in around for event in sweep.unread(value, path)]
    return result + parts.stamped(unread, session_id=labels[0].session if labels else "")


def _is_model_call(span: TraceSpan) -> bool:
    return span.kind in keys.MODEL_KINDS or span.name == keys.ADK_MODEL_CALL


def _ending(span: TraceSpan) -> float:
    return _seconds(span.end or span.start)


def _seconds(time: object) -> float:
    moment = parse_time(time)
    return moment.timestamp() if moment else 0


def _is_own_result(event: Event) -> bool:
    """Whether it is what a tool's span gave, and not an earlier result among messages."""
    is_listed = event.log_source is not None and event.log_source.entry == MESSAGES
    return event.type == "tool_response" and event.name_is_borrowed and not is_listed


def _with_stand_ins(span: TraceSpan, labels: TraceLabels) -> TraceLabels:
    session = labels.session or _given(span, keys.CONNECTION) or span.trace_id
    return replace(labels, session=session, agent=labels.agent or _given(span, keys.SERVICE))


def _given(span: TraceSpan, key: str) -> str:
    return first_text(span.attributes, key) or first_text(span.resource_labels, key)


def _read(span: TraceSpan, labels: TraceLabels, context: Context) -> list[Event]:
    session, time = labels.session or context.session_id, span.start or context.time
    within = replace(context, session_id=session, time=time)
    tool = otel_tools.tool_of(span)
    listing, *copies = otel_attributes.read_conversation(span, within, is_tool=bool(tool))
    for messages in (listing, *copies) if labels.is_delegated else ():
        parts.handed_over(messages)
    events = _anchored(listing, span, within)
    if copies:
        # A copy often holds more than the listing, which exporters cut short.
        known = {(event.type, event.anchor, event.content) for event in events}
        calls = {(event.type, event.call_id) for event in events if event.call_id}
        for event in [event for copy in copies for event in _anchored(copy, span, within)]:
            key = event.type, event.anchor, event.content
            if key not in known and (event.type, event.call_id) not in calls:
                known.add(key)
                events.append(event)
    if tool:
        return events + _anchored(otel_tools.read_tool(span, tool), span, within)
    return events + otel_tools.read_error(span)


def _anchored(events: list[Event], span: TraceSpan, context: Context) -> list[Event]:
    if not events:
        return events
    conversation.mark_history(events)
    conversation.name_results(events, context)
    unanchored = [event for event in events if not event.anchor]
    if context.session_id:
        conversation.anchor_by_repetition(unanchored)
    else:
        conversation.anchor_by_history(unanchored, [], has_session=False)
    log_source = LogSource(span.source, MESSAGES)
    for event in unanchored:
        event.anchor = f"{log_source.producer} {event.anchor}"
        if context.session_id and not (event.id or event.is_silent):
            event.log_source = event.log_source or log_source
    for event in events:
        # Gemini CLI puts the tool's name before a call's id, except in the model's own reply.
        if "__" in event.call_id:
            event.call_id = event.call_id.removeprefix(f"{event.tool_name}__")
    return events


def _labelled(
    events: list[Event], span: TraceSpan, labels: TraceLabels, context: Context
) -> list[Event]:
    if later := events[SHARING_IN_FULL:]:
        parts.stamped(later, metadata=_with_resource(abridged(span.attributes), span))
    if span.span_id and not span.is_log:
        parts.stamped(events, within_span=True)
        tool = label_of(span.attributes, keys.TOOL_NAME)
        whole = Event("agent_behavior", id=span.span_id, tool_name=tool, path=span.path)
        whole.is_span = True
        events.append(whole)
    # An event's identity must not depend on which other spans came in its batch.
    named = label_of(span.resource_labels | span.attributes, (*keys.STANDARD_AGENT, keys.SERVICE))
    own_agent = (named or context.agent_id)[:LONGEST_ID]
    for event in events:
        # A record within a log's body may have named its own.
        event.own_agent = None if event.agent_id else own_agent
    return parts.stamped(
        events,
        session_id=labels.session,
        agent_id=labels.agent,
        user_id=labels.user,
        time=span.start,
        trace_id=span.trace_id,
        span_id=span.span_id,
        metadata=_with_resource(span.attributes, span),
    )


def _with_resource(attributes: Object, span: TraceSpan) -> Mapping[str, Any]:
    """A copy is far quicker to read, but one of a large resource would take quadratic room."""
    if len(span.resource) > _MOST_COPIED:
        return ChainMap(attributes, span.resource)
    return span.resource | attributes if span.resource else attributes
