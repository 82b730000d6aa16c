"""Recognises each record by itself, unwraps it, and hands it to the reader of its format."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.events import parts
from agentweir.events.context import Context, Memory, Object
from agentweir.events.formats import FORMATS, native
from agentweir.events.json_values import (
    BrokenRecordError,
    as_object,
    as_text,
    embedded,
    first_text,
    first_value,
    parse_json,
    too_deep,
)
from agentweir.events.model import MAX_DEPTH, MAX_RECORD_BYTES, Event, Outcome, Record, too_large

UNKNOWN = "unknown"

_WRAPPER_KEYS = ("log_processed", "log", "message", "request", "response")
_MOST_WRAPPERS = 6
_LONGEST_RECORD_ID = 200
_SESSION_HEADERS = {"sessionid", "mcpsessionid", "conversationid"}
_HEADER_DECORATION = re.compile(r"^x-|[-_.]")
_USES_MEMORY = re.compile(rb"jsonrpc|delta|message_st|content_block|tool_use|tool_call|call_id")


class Reading(NamedTuple):
    outcome: Outcome
    log_format: str
    events: list[Event]
    reason: str = ""


class _Found(NamedTuple):
    log_format: str
    events: list[Event]
    is_whole: bool = True
    """False if part of the record was in no known format."""


class RecordReader:
    """Reads the events of records in any known format.

    Remembers tool names and streamed text from one record to the next, in bounded memory.
    """

    def __init__(
        self,
        log_format: str | None = None,
        mapping: Path | None = None,
        max_bytes: int = MAX_RECORD_BYTES,
        max_depth: int = MAX_DEPTH,
    ) -> None:
        self.max_bytes = max_bytes
        self._max_depth = max_depth
        self._formats = list(FORMATS)
        if mapping:
            from agentweir.events.formats.mapped import load_mapping

            self._formats[:0] = load_mapping(mapping)
        self._is_forced = log_format not in (None, "auto")
        if self._is_forced:
            names = ", ".join(known.name for known in self._formats)
            self._formats = [known for known in self._formats if known.name == log_format]
            if not self._formats:
                raise AgentweirError(f"no log format is named {log_format}: use auto, {names}")
        self._tool_names = Memory(entries=50_000, longest=256)
        self._stream_tails = Memory(entries=2_000, longest=2_000)

    @staticmethod
    def uses_memory(record: Record) -> bool:
        """Whether the record may have to be read by the same reader as those before it."""
        return bool(_USES_MEMORY.search(record.data))

    def read(self, record: Record) -> Reading:
        context = Context(self._tool_names, self._stream_tails, self._read_inner, record.stream)
        if record.key or record.headers:
            _take_from_kafka(record, context)
        try:
            value = self._parse(record)
            if value is None:
                return Reading(Outcome.WITHOUT_TEXT, UNKNOWN, [])
            found = self._find(value, context)
        except BrokenRecordError as error:
            return Reading(Outcome.BROKEN, UNKNOWN, [], str(error))
        except RecursionError:
            return Reading(Outcome.BROKEN, UNKNOWN, [], str(too_deep(self._max_depth)))
        log_format, events, is_whole = found or _Found(UNKNOWN, _strings(value, context), False)
        if not is_whole:
            reason = "in no known format, so its strings were scanned as tool output"
            return Reading(Outcome.UNRECOGNISED, log_format, events, reason)
        for event in events:
            if not event.is_span:
                return Reading(Outcome.SCANNED, log_format, events)
        return Reading(Outcome.WITHOUT_TEXT, log_format, events)

    def _parse(self, record: Record) -> Any:
        data = record.data
        if record.fault or len(data) > self.max_bytes:
            raise BrokenRecordError(record.fault or too_large(self.max_bytes))
        try:
            return parse_json(data, self._max_depth) if data else None
        except BrokenRecordError:
            # Every OTLP message opens with its first field, whose tag is this byte.
            if data[0] != 0x0A:
                raise
            from agentweir.events.formats.otlp_protobuf import decode

            if decoded := decode(data):
                return decoded
            raise BrokenRecordError("neither JSON nor OTLP spans or logs as protobuf") from None

    def _find(self, value: Any, context: Context) -> _Found | None:
        if type(value) is dict:
            for log_format in self._formats:
                if log_format.recognises(value):
                    if log_format is not native.FORMAT:
                        context = _labelled(value, context)
                    events = _completed(log_format.read(value, context), context)
                    return _Found(log_format.name, events)
        if context.depth >= _MOST_WRAPPERS or not value:
            return None
        if type(value) is dict:
            return self._unwrap(value, context)
        if type(value) is list:
            return self._find_in_each(dict(enumerate(value)), _deeper(context))
        inner = embedded(value)
        return None if inner is value else self._find(inner, _deeper(context))

    def _unwrap(self, wrapper: Object, context: Context) -> _Found | None:
        inner = {key: wrapper[key] for key in _WRAPPER_KEYS if wrapper.get(key)}
        if "log_processed" in inner:
            inner.pop("log", None)
        if inner and (found := self._find_in_each(inner, _within(wrapper, _deeper(context)))):
            # A record that is delivered twice has two positions, but one id.
            if record_id := first_text(wrapper, "record_id")[:_LONGEST_RECORD_ID]:
                for event in found.events:
                    event.anchor = event.anchor or f"record {record_id} {event.path}"
            return found
        if self._is_forced:
            context = _labelled(wrapper, context)
            if events := self._formats[0].read(wrapper, context):
                return _Found(self._formats[0].name, _completed(events, context))
        return None

    def _find_in_each(self, values: dict[Any, Any], context: Context) -> _Found | None:
        results = {key: self._find(value, context) for key, value in values.items()}
        known = [found for found in results.values() if found]
        if not known:
            return None
        events = []
        for key, found in results.items():
            for event in found.events if found else _strings(values[key], context):
                event.path = f"/{key}{event.path}"
                events.append(event)
        is_whole = all(found and found.is_whole for found in results.values())
        return _Found(known[0].log_format, events, is_whole)

    def _read_inner(self, value: Any, context: Context) -> list[Event] | None:
        if context.depth >= _MOST_WRAPPERS:
            return None
        found = self._find(value, _deeper(context))
        return found.events if found else None


def _within(wrapper: Object, context: Context) -> Context:
    return replace(
        context,
        session_id=first_text(wrapper, "session_id", "sessionId") or context.session_id,
        agent_id=first_text(wrapper, "agent_id", "agentId") or context.agent_id,
        time=first_value(wrapper, "timestamp", "@timestamp", "time", "date") or context.time,
    )


def _labelled(record: Object, context: Context) -> Context:
    """Takes the labels that a shipper put beside a record's own keys, where it has no others."""
    own = _within(record, context)
    own.session_id = context.session_id or own.session_id
    own.agent_id = context.agent_id or own.agent_id
    own.time = context.time or own.time
    return own


def _deeper(context: Context) -> Context:
    return replace(context, depth=context.depth + 1)


def _completed(events: list[Event], context: Context) -> list[Event]:
    for event in events:
        event.session_id = event.session_id or context.session_id
        event.agent_id = event.agent_id or context.agent_id
        event.time = event.time or context.time
    return events


def _strings(value: Any, context: Context) -> list[Event]:
    events = parts.tool_result([as_text(value)], "")
    parts.stamped(events, id=first_text(as_object(value), "id"))
    return _completed(events, _within(as_object(value), context))


def _take_from_kafka(record: Record, context: Context) -> None:
    key = record.key or b""
    try:
        context.session_id = key.decode()
    except UnicodeDecodeError:
        context.session_id = key.hex()
    for header, value in record.headers:
        name = _HEADER_DECORATION.sub("", header.lower())
        if value and name in _SESSION_HEADERS:
            context.session_id = value.decode(errors="replace")
        elif value and name == "agentid":
            context.agent_id = value.decode(errors="replace")
        elif value and name == "timestamp":
            context.time = value.decode(errors="replace")
