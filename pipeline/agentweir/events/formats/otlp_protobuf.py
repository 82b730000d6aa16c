"""OTLP as protobuf, the Collector's default on Kafka, turned into the shape of OTLP JSON."""

import sys
from typing import Any

from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from agentweir.events.context import Object
from agentweir.events.formats.protobuf_size import refuse_if_crowded


def decode(data: bytes, max_values: int = sys.maxsize) -> Object | None:
    """Decodes an OTLP message from protobuf.

    None unless it holds spans or log records. The bytes do not say which, so both are tried.
    """
    for attempt, root in ((_spans, TracesData), (_logs, LogsData)):
        try:
            refuse_if_crowded(data, root.DESCRIPTOR, max_values)
            if decoded := attempt(data):
                return decoded
        except DecodeError:
            continue
    return None


def _spans(data: bytes) -> Object | None:
    resources = TracesData.FromString(data).resource_spans
    spans = [span for r in resources for scope in r.scope_spans for span in scope.spans]
    if not any(len(s.trace_id) == 16 and len(s.span_id) == 8 for s in spans):
        return None
    return {
        "resourceSpans": [
            _resource(r)
            | {"scopeSpans": [_scope(s) | {"spans": [*map(_span, s.spans)]} for s in r.scope_spans]}
            for r in resources
        ]
    }


def _logs(data: bytes) -> Object | None:
    resources = LogsData.FromString(data).resource_logs
    logs = [log for r in resources for scope in r.scope_logs for log in scope.log_records]
    if not any(log.HasField("body") or log.attributes or log.time_unix_nano for log in logs):
        return None
    return {
        "resourceLogs": [
            _resource(r)
            | {
                "scopeLogs": [
                    _scope(s) | {"logRecords": [*map(_log, s.log_records)]} for s in r.scope_logs
                ]
            }
            for r in resources
        ]
    }


def _resource(holder: Any) -> Object:
    return {"resource": {"attributes": _attributes(holder.resource.attributes)}}


def _scope(holder: Any) -> Object:
    return {
        "scope": {"name": holder.scope.name, "attributes": _attributes(holder.scope.attributes)}
    }


def _entry(entry: Any) -> Object:
    return {
        "traceId": entry.trace_id.hex(),
        "spanId": entry.span_id.hex(),
        "attributes": _attributes(entry.attributes),
    }


def _span(span: Any) -> Object:
    events = [{"name": e.name, "attributes": _attributes(e.attributes)} for e in span.events]
    own = _entry(span) | {
        "name": span.name,
        "kind": span.kind,
        "parentSpanId": span.parent_span_id.hex(),
        "startTimeUnixNano": span.start_time_unix_nano,
        "endTimeUnixNano": span.end_time_unix_nano,
        "events": events,
    }
    if span.status.message or span.status.code:
        own["status"] = {"message": span.status.message, "code": span.status.code}
    if span.links:
        own["links"] = [{"attributes": _attributes(link.attributes)} for link in span.links]
    return own


def _log(log: Any) -> Object:
    return _entry(log) | {
        "timeUnixNano": log.time_unix_nano or log.observed_time_unix_nano,
        "eventName": log.event_name,
        "body": {"value": _plain(log.body)},
    }


def _attributes(pairs: Any) -> Object:
    return {pair.key: _plain(pair.value) for pair in pairs}


def _plain(value: Any) -> Any:
    match kind := value.WhichOneof("value"):
        case None:
            return None
        case "array_value":
            return [*map(_plain, value.array_value.values)]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case "bytes_value":
            return value.bytes_value.decode("utf-8", "replace")
    return getattr(value, kind)
