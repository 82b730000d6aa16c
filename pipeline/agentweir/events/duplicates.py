"""Gives all reports of one event the identity of the first, so that it alerts once.

A tool's span and the next model call report the same result, each in its own spelling. They are
two log sources. Each report is still matched, since one may hold more than another.
"""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import astuple

from agentweir.base.times import parse_time
from agentweir.events.conversation import UNIQUE_CALL_ID
from agentweir.events.identity import digest, event_identity
from agentweir.events.json_values import json_within, values_in
from agentweir.events.memory import Conversation, Memory
from agentweir.events.model import Event, LogSource, Record, Speaker
from agentweir.events.reprs import is_repr, longest_string_in

MESSAGES = "messages"
"""The entry of a log source that lists a conversation's messages."""
DOCUMENTS = "documents"
"""That of what a retriever found, which is never a copy of an earlier result."""

_GUESSED, _CALL, _RESULT = "guessed", "tool_call", "tool_response"
_MOST_SOURCES = 8
_LONGEST_PARSED = 1 << 20
# Frameworks put a caption such as "Observation:" before a result, and their own lines after it.
_FIRST_LINE = re.compile(r"\s*+(?:[\w ]{1,30}+:\s++){0,4}([^\n]{0,200})")
_BEFORE_A_DICT = re.compile(r"[^\n]{0,250}?:\s(?:<<<\w++>>>\n)?\{'")


class _SeenEvent(Struct, gc=False):
    identity: str
    kind: str
    sources: str
    time: str = ""
    """Of a call: the earliest that a report gave, in seconds."""
    call: str = ""
    """A digest of its call's id."""

    @classmethod
    def recalled(cls, memory: Memory, scope: Conversation, key: str) -> _SeenEvent | None:
        words = memory.get(scope, key).split(" ")
        return cls(*words) if 3 <= len(words) <= len(cls.__struct_fields__) else None


def merge(events: list[Event], record: Record, memory: Memory) -> list[Event]:
    """Merges the events that have a log source, and drops guesses at texts with a known role."""
    return [e for e in events if not e.log_source or _note(e, e.log_source, record, memory)]


def _note(event: Event, log_source: LogSource, record: Record, memory: Memory) -> bool:
    """Notes a report. False if it is not needed."""
    scope = Conversation(record.stream, event.session_id)
    kind, values = _kind(event), _values(event)
    text = _fingerprint(event, values)
    # One source sends history again and again, which this key alone answers.
    place = event.call_id or event.anchor
    exact = place and _key(kind, place, text, *log_source, *_rest(event, log_source))
    if exact and (known := memory.get(scope, exact)):
        event.same_as = bytes.fromhex(known)
        return True
    keys, name = _keys(event, log_source, kind, text), _key(*log_source)[:6]
    may_be_a_copy = log_source.entry != DOCUMENTS
    earlier = _earlier(event, kind, name, keys, scope, memory) if may_be_a_copy else None
    is_anyones = event.speaker is Speaker.UNKNOWN
    if earlier and is_anyones and earlier.kind != _GUESSED:
        return False
    call = event.call_id and _key(event.call_id)[:6]
    if opening := _opening(event, kind, values, log_source):
        is_sought = may_be_a_copy and not earlier
        alike = _earlier(event, kind, name, [opening], scope, memory) if is_sought else None
        if alike and is_anyones:
            event.same_as = bytes.fromhex(alike.identity)
            return True
        if alike and not (call and alike.call and call != alike.call):
            earlier = alike
        keys += [] if is_anyones else [opening]
    identity = earlier.identity if earlier else _in_other_trace(event, exact, record, memory)
    event.same_as = bytes.fromhex(identity) if identity else event_identity(event, record.source)
    sources = [*(earlier.sources.split(",") if earlier else ()), name][-_MOST_SOURCES:]
    time = _dated(event, earlier) if kind == _CALL else ""
    call = call or (earlier.call if earlier else "")
    identity = event.same_as.hex()
    seen = " ".join(astuple(_SeenEvent(identity, kind, ",".join(sources), time, call)))
    for key in keys:
        memory.put(scope, key, seen)
    if exact:
        memory.put(scope, exact, identity)
        if _has_only_a_trace(event):
            memory.put(Conversation(record.stream, ""), exact, identity)
    return True


def _kind(event: Event) -> str:
    """Its type, but a result that comes back as a prompt is still a result."""
    if event.guessed_key:
        return _GUESSED
    return _RESULT if event.speaker is Speaker.OUTSIDE else event.type


def _dated(call: Event, earlier: _SeenEvent | None) -> str:
    """Moves a call back to its first report, since the fuller one often comes with the result."""
    own = parse_time(call.time)
    if earlier and earlier.time and (not own or float(earlier.time) < own.timestamp()):
        call.time = float(earlier.time)
        return earlier.time
    return str(own.timestamp()) if own else ""


def _keys(event: Event, log_source: LogSource, kind: str, text: str) -> list[str]:
    """What another report may have in common with this one, the surest first.

    Between two producers, the same text counts only within one span, and a call's id only if long.
    """
    keys = []
    if event.call_id:
        is_unique = len(event.call_id) >= UNIQUE_CALL_ID
        keys.append(_key(kind, event.call_id, "" if is_unique else log_source.producer))
    keys.append(_key(text, log_source.producer))
    if event.span_id and log_source.entry == MESSAGES:
        keys.append(_key(text, event.call_id, event.span_id))
    return keys


def _opening(event: Event, kind: str, values: list[str], log_source: LogSource) -> str:
    """A key that a call or a result keeps when a framework wraps it: its main text's first line."""
    is_wrapped = kind in (_CALL, _RESULT) or event.speaker is Speaker.UNKNOWN
    if not is_wrapped or not values or "tool_description" in event.fields:
        return ""
    text = max(values, key=len)
    # A marker such as <task-notification> opens many different texts.
    if event.type == "llm_input" and text.lstrip().startswith(("<", "---")):
        return ""
    if event.type == "llm_input" and _BEFORE_A_DICT.match(text):
        text = longest_string_in(text)
    line, name = _FIRST_LINE.match(text), _tool(event)
    return _key("opening", name, line[1].rstrip(), log_source.producer) if line and line[1] else ""


def _earlier(
    event: Event, kind: str, source: str, keys: list[str], scope: Conversation, memory: Memory
) -> _SeenEvent | None:
    """The same event, if another source has reported it."""
    is_anyones = event.speaker is Speaker.UNKNOWN
    # Spans that came before the one which names the session had their trace for one.
    has_other = event.trace_id not in ("", scope.session_id)
    for where in (scope, Conversation(scope.stream, event.trace_id)) if has_other else (scope,):
        for key in keys:
            known = _SeenEvent.recalled(memory, where, key)
            if not known or not (is_anyones or known.kind in (kind, _GUESSED)):
                continue
            if where != scope:
                event.is_history = True
                return known
            # A second report from one source is a new event, unless it is marked as history.
            is_repeat = is_anyones or (event.is_history and not event.anchor)
            # An agent that takes over is told of a result again, in a prompt.
            is_retold = event.type == "llm_input" and kind == _RESULT and "," in known.sources
            if is_repeat or is_retold or source not in known.sources:
                return known
    return None


def _in_other_trace(event: Event, exact: str, record: Record, memory: Memory) -> str:
    """Where each turn has a trace of its own and no session, a call's id still ties them."""
    is_known = event.is_history and _has_only_a_trace(event)
    return memory.get(Conversation(record.stream, ""), exact) if is_known else ""


def _has_only_a_trace(event: Event) -> bool:
    return event.session_id == event.trace_id and len(event.call_id) >= UNIQUE_CALL_ID


def _values(event: Event) -> list[str]:
    """The event's text, or the values within it if it is JSON."""
    text = event.content or event.fields.get("content", "")
    if "tool_description" in event.fields or len(text) > _LONGEST_PARSED:
        return [text]
    values = values_in(json_within(text))
    if event.type == _CALL:
        # A tracer logs the flags and objects that the framework passes beside the arguments.
        values = [value for value in values if type(value) is not bool and not is_repr(value)]
        values = [value for value in values if value != ""]
    return sorted(map(str, values))


def _fingerprint(event: Event, values: list[str]) -> str:
    """The same for two spellings of a text, such as JSON with and without spaces."""
    if "tool_description" in event.fields:
        return _key("tool", event.tool_name, *event.pieces[:1])
    # A text of unknown role may be dropped for its fingerprint, so that must stand for all of it.
    if event.speaker is Speaker.UNKNOWN:
        return _key("", event.content)
    # LangChain logs a call's one argument without its name.
    return _key(_tool(event), *values)


def _tool(event: Event) -> str:
    """The name of a call's tool, as a model is given it. CrewAI's spans have it in plain words."""
    return event.tool_name.lower().replace(" ", "_") if event.type == _CALL else ""


def _rest(event: Event, log_source: LogSource) -> list[str]:
    """What a fingerprint leaves out, and yet makes a text a new one."""
    if "tool_description" in event.fields:
        return [event.content]
    if event.more and event.type == "tool_response" and log_source.entry == MESSAGES:
        return event.more[""]
    return []


def _key(*words: str) -> str:
    return digest(words)[:12].hex()
