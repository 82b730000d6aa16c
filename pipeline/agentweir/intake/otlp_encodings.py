"""Takes an OTLP request apart into spans or log records, and puts any of them together again."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2

from agentweir.base.json_bytes import json_bytes
from agentweir.events.formats.protobuf_size import refuse_if_crowded
from agentweir.events.json_values import BrokenRecordError, as_object, first_text, parse_json
from agentweir.events.limits import MAX_RECORD_VALUES
from agentweir.intake.refusal import malformed

# The most that `max_depth` can be. A worker applies the setting, to one trace and not to the batch.
_DEEPEST = 900


class OtlpSignal(NamedTuple):
    """How OTLP names the messages and fields of spans, or of log records."""

    request: Any
    response: Any
    resources: str
    scopes: str
    entries: str
    rejected: str
    noun: str


TRACES = OtlpSignal(
    trace_service_pb2.ExportTraceServiceRequest,
    trace_service_pb2.ExportTraceServiceResponse,
    *("resource_spans", "scope_spans", "spans", "rejected_spans", "span"),
)
LOGS = OtlpSignal(
    logs_service_pb2.ExportLogsServiceRequest,
    logs_service_pb2.ExportLogsServiceResponse,
    *("resource_logs", "scope_logs", "log_records", "rejected_log_records", "log record"),
)


@dataclass(slots=True, eq=False)
class OtlpEnvelope:
    """The resource and the scope that some entries share."""

    resource: Any
    scope: Any
    labels: dict[str, str]
    """The resource's attributes that are strings or integers."""


class OtlpEntry(NamedTuple):
    """A span or a log record."""

    envelope: OtlpEnvelope
    value: Any
    trace_id: str


class OtlpEncoding(NamedTuple):
    content_type: str
    read: Callable[[bytes, OtlpSignal], Iterator[OtlpEntry]]
    write: Callable[[Sequence[OtlpEntry], OtlpSignal], bytes]
    labels: Callable[[Any], dict[str, str]]
    """An entry's attributes that are strings or integers."""


def _read_protobuf(body: bytes, signal: OtlpSignal) -> Iterator[OtlpEntry]:
    try:
        refuse_if_crowded(body, signal.request.DESCRIPTOR, MAX_RECORD_VALUES)
        request = signal.request.FromString(body)
    except DecodeError:
        raise malformed(f"the body is not an {signal.request.__name__} in protobuf") from None
    for resource in getattr(request, signal.resources):
        labels = _protobuf_labels(resource.resource)
        for scope in getattr(resource, signal.scopes):
            envelope = OtlpEnvelope(resource, scope, labels)
            for entry in getattr(scope, signal.entries):
                yield OtlpEntry(envelope, entry, entry.trace_id.hex())


def _write_protobuf(entries: Sequence[OtlpEntry], signal: OtlpSignal) -> bytes:
    request = signal.request()
    for resource, scopes in _nested(entries):
        holder = getattr(request, signal.resources).add(
            resource=resource.resource, schema_url=resource.schema_url
        )
        for scope, values in scopes:
            getattr(holder, signal.scopes).add(
                scope=scope.scope, schema_url=scope.schema_url, **{signal.entries: values}
            )
    return bytes(request.SerializeToString())


def _protobuf_labels(holder: Any) -> dict[str, str]:
    return {
        pair.key: str(getattr(pair.value, kind))
        for pair in holder.attributes
        if (kind := pair.value.WhichOneof("value")) in ("string_value", "int_value")
    }


def _read_json(body: bytes, signal: OtlpSignal) -> Iterator[OtlpEntry]:
    try:
        request = parse_json(body or b"{}", _DEEPEST, MAX_RECORD_VALUES)
    except BrokenRecordError as error:
        raise malformed(f"the body is {error}") from None
    # Ignoring unknown fields would answer 200 to records that were sent to the wrong route.
    if request != {} and as_object(request).keys().isdisjoint(_spellings(signal.resources)):
        root = _camel_case(signal.resources)
        raise malformed(f"the body has no {root}. JSON that is not OTLP goes to /v1/records")
    for resource_path, resource in _take(request, signal.resources, ""):
        labels = _json_labels(resource.get("resource"))
        for scope_path, scope in _take(resource, signal.scopes, resource_path):
            envelope = OtlpEnvelope(resource, scope, labels)
            for _, entry in _take(scope, signal.entries, scope_path):
                yield OtlpEntry(envelope, entry, first_text(entry, "traceId", "trace_id").lower())


def _take(parent: dict[str, Any], field: str, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Removes a list of objects from its parent, and gives each with its JSON Pointer."""
    for name in _spellings(field):
        children = parent.pop(name, None)
        if children is not None and type(children) is not list:
            raise malformed(f"{path}/{name} is not an array")
        for index, child in enumerate(children or ()):
            if type(child) is not dict:
                raise malformed(f"{path}/{name}/{index} is not an object")
            yield f"{path}/{name}/{index}", child


def _write_json(entries: Sequence[OtlpEntry], signal: OtlpSignal) -> bytes:
    root, scopes_key, entries_key = map(
        _camel_case, (signal.resources, signal.scopes, signal.entries)
    )
    request = {
        root: [
            resource | {scopes_key: [scope | {entries_key: values} for scope, values in scopes]}
            for resource, scopes in _nested(entries)
        ]
    }
    try:
        return json_bytes(request)
    except TypeError:
        # JavaScript leaves half a surrogate pair where it cuts a text short.
        return json.dumps(request, separators=(",", ":")).encode()


def _json_labels(holder: Any) -> dict[str, str]:
    pairs = as_object(holder).get("attributes")
    kinds = ("stringValue", "intValue", "string_value", "int_value")
    return {
        first_text(pair, "key"): first_text(as_object(pair.get("value")), *kinds)
        for pair in map(as_object, pairs if type(pairs) is list else ())
    }


def _nested(entries: Iterable[OtlpEntry]) -> list[tuple[Any, list[tuple[Any, list[Any]]]]]:
    """The entries in their order, under each resource and each of its scopes."""
    resources: list[tuple[Any, list[tuple[Any, list[Any]]]]] = []
    for envelope, run in groupby(entries, attrgetter("envelope")):
        if not resources or resources[-1][0] is not envelope.resource:
            resources.append((envelope.resource, []))
        resources[-1][1].append((envelope.scope, [entry.value for entry in run]))
    return resources


def _spellings(field: str) -> tuple[str, str]:
    """A field as OTLP spells it, and as a generic conversion from protobuf does."""
    return _camel_case(field), field


def _camel_case(field: str) -> str:
    first, _, second = field.partition("_")
    return first + second.capitalize()


PROTOBUF = OtlpEncoding("application/x-protobuf", _read_protobuf, _write_protobuf, _protobuf_labels)
JSON = OtlpEncoding("application/json", _read_json, _write_json, _json_labels)
