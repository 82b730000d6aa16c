"""Gives all reports of one event the identity of the first, so that it alerts once.

A tool's span and the next model call report the same result, each in its own spelling. They are
two log sources. Each report is still matched, since one may hold more than another.
"""

from __future__ import annotations

from typing import NamedTuple

from agentweir.events.conversation import UNIQUE_CALL_ID
from agentweir.events.identity import digest, event_identity
from agentweir.events.json_values import json_within, values_in
from agentweir.events.memory import Conversation, Memory
from agentweir.events.model import Event, LogSource, Record

MESSAGES = "messages"
"""The entry of a log source that lists a conversation's messages."""

_GUESSED = "guessed"
_MOST_SOURCES = 8
_LONGEST_PARSED = 1 << 20


class _SeenEvent(NamedTuple):
    identity: str
    kind: str
    sources: str

    @classmethod
    def recalled(cls, memory: Memory, scope: Conversation, key: str) -> _SeenEvent | None:
        words = memory.get(scope, key).split(" ")
        return cls(*words) if len(words) == len(cls._fields) else None


def merge(events: list[Event], record: Record, memory: Memory) -> list[Event]:
    """Merges the events that have a log source, and drops guesses at texts with a known role."""
    return [e for e in events if not e.log_source or _note(e, e.log_source, record, memory)]


def _note(event: Event, log_source: LogSource, record: Record, memory: Memory) -> bool:
    """Notes a report. False if it is not needed."""
    scope = Conversation(record.stream, event.session_id)
    text, kind = _fingerprint(event), _GUESSED if event.guessed_key else event.type
    # One source sends history again and again, which this key alone answers.
    place = event.call_id or event.anchor
    exact = place and _key(kind, place, text, *log_source, *_rest(event, log_source))
    if exact and (known := memory.get(scope, exact)):
        event.same_as = bytes.fromhex(known)
        return True
    keys, name = _keys(event, log_source, kind, text), _key(*log_source)[:6]
    earlier = _earlier(event, kind, name, keys, scope, memory)
    if earlier and kind == _GUESSED != earlier.kind:
        return False
    identity = earlier.identity if earlier else _in_other_trace(event, exact, record, memory)
    event.same_as = bytes.fromhex(identity) if identity else event_identity(event, record.source)
    sources = [*(earlier.sources.split(",") if earlier else ()), name][-_MOST_SOURCES:]
    seen = _SeenEvent(event.same_as.hex(), kind, ",".join(sources))
    for key in keys:
        memory.put(scope, key, " ".join(seen))
    if exact:
        memory.put(scope, exact, seen.identity)
        if _has_only_a_trace(event):
            memory.put(Conversation(record.stream, ""), exact, seen.identity)
    return True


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


def _earlier(
    event: Event, kind: str, source: str, keys: list[str], scope: Conversation, memory: Memory
) -> _SeenEvent | None:
    """The same event, if another source has reported it."""
    # Spans that came before the one which names the session had their trace for one.
    trace = scope._replace(session_id=event.trace_id or scope.session_id)
    for where in dict.fromkeys((scope, trace)):
        for key in keys:
            known = _SeenEvent.recalled(memory, where, key)
            if not known or (known.kind != kind and _GUESSED not in (known.kind, kind)):
                continue
            if where != scope:
                event.is_history = True
                return known
            # A second report from one source is a new event, unless it is marked as history.
            is_repeat = kind == _GUESSED or (event.is_history and not event.anchor)
            if is_repeat or source not in known.sources:
                return known
    return None


def _in_other_trace(event: Event, exact: str, record: Record, memory: Memory) -> str:
    """Where each turn has a trace of its own and no session, a call's id still ties them."""
    is_known = event.is_history and _has_only_a_trace(event)
    return memory.get(Conversation(record.stream, ""), exact) if is_known else ""


def _has_only_a_trace(event: Event) -> bool:
    return event.session_id == event.trace_id and len(event.call_id) >= UNIQUE_CALL_ID


def _fingerprint(event: Event) -> str:
    """The same for two spellings of a text, such as JSON with and without spaces."""
    if "tool_description" in event.fields:
        return _key("tool", event.tool_name, *event.pieces[:1])
    text = event.content or event.fields.get("content", "")
    # A guess may be dropped for its fingerprint, so that must stand for all of it.
    value = text if event.guessed_key or len(text) > _LONGEST_PARSED else json_within(text)
    if type(value) is str:
        return _key(event.tool_name if event.type == "tool_call" else "", value)
    # LangChain logs a call's one argument without its name.
    values = sorted(map(str, values_in(value)))
    return _key(event.tool_name if event.type == "tool_call" else "JSON", *values)


def _rest(event: Event, log_source: LogSource) -> list[str]:
    """What a fingerprint leaves out, and yet makes a text a new one."""
    if "tool_description" in event.fields:
        return [event.content]
    if event.more and event.type == "tool_response" and log_source.entry == MESSAGES:
        return event.more[""]
    return []


def _key(*words: str) -> str:
    return digest(words)[:12].hex()
