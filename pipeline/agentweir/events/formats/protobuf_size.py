"""Counts the messages within protobuf before it is parsed. Two bytes can cost hundreds."""

from functools import cache
from typing import Any

from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord, ResourceLogs, ScopeLogs
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, ScopeSpans, Span

from agentweir.events.limits import too_many_values

_VARINT, _DELIMITED, _GROUP_START, _GROUP_END = 0, 2, 3, 4
_FIXED_BYTES = {1: 8, 5: 4, _GROUP_START: 0, _GROUP_END: 0}
_LONGEST_VARINT = 10
_NO_MESSAGE_TAG = bytes(byte for byte in range(256) if byte & 7 != _DELIMITED)
"""The bytes with which no message can begin."""

# These become objects with several keys. Any other message becomes one value.
_HEAVY = {
    message.DESCRIPTOR
    for message in (Span, Span.Event, LogRecord, ResourceSpans, ResourceLogs, ScopeSpans, ScopeLogs)
}
_VALUES_IN_A_HEAVY = 6


def refuse_if_crowded(data: bytes, descriptor: Any, max_values: int) -> None:
    """Raises CrowdedRecordError if parsing would make too many values. May raise DecodeError."""
    if len(data.translate(None, _NO_MESSAGE_TAG)) * _VALUES_IN_A_HEAVY <= max_values:
        return
    values, at, end = 0, 0, len(data)
    fields = _message_fields(descriptor)
    outer: list[tuple[int, dict[int, Any]]] = []
    while outer or at < end:
        if at >= end:
            end, fields = outer.pop()
            continue
        tag, at = _varint(data, at)
        wire_type = tag & 7
        size, at = (_FIXED_BYTES[wire_type], at) if wire_type in _FIXED_BYTES else _varint(data, at)
        if wire_type == _DELIMITED and (message := fields.get(tag >> 3)):
            values += _VALUES_IN_A_HEAVY if message in _HEAVY else 1
            if values > max_values:
                raise too_many_values(max_values)
            outer.append((end, fields))
            end, fields = at + size, _message_fields(message)
        elif wire_type != _VARINT:
            at += size
        if at > end or (outer and end > outer[-1][0]):
            raise DecodeError


@cache
def _message_fields(descriptor: Any) -> dict[int, Any]:
    return {field.number: field.message_type for field in descriptor.fields if field.message_type}


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number at a position, and the position after it."""
    number = 0
    for index, byte in enumerate(data[at : at + _LONGEST_VARINT]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, at + index + 1
    raise DecodeError
