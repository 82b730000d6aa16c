"""Langfuse's exports: a trace with its observations, or one observation."""

from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.formats.span import TraceSpan
from agentweir.events.formats.spans import read_spans
from agentweir.events.json_values import (
    as_object,
    embedded,
    first_text,
    first_value,
    items_of,
    json_within,
    lower_case,
)
from agentweir.events.model import LONGEST_ID, Event

_PLACES = {"input": "input", "output": "output", "": "metadata"}
_TYPES = {
    *("span", "generation", "event", "agent", "tool", "chain"),
    *("retriever", "evaluator", "embedding", "guardrail"),
}


def _is_observation(record: Object) -> bool:
    has_trace = "traceId" in record or "trace_id" in record
    has_start = "startTime" in record or "start_time" in record
    return has_trace and has_start and lower_case(record.get("type")) in _TYPES


def _recognises(record: Object) -> bool:
    if "observations" in record:
        return type(record["observations"]) is list and ("trace" in record or "projectId" in record)
    return _is_observation(record) or ("projectId" in record and "bookmarked" in record)


def _read(record: Object, context: Context) -> list[Event]:
    if _is_observation(record):
        return read_spans([_span(record, "", {}, "")], context)
    path, trace = ("/trace", as_object(record["trace"])) if "trace" in record else ("", record)
    trace_id = first_text(trace, "id")[:LONGEST_ID]
    labels = _labels(trace)
    spans, others = [], []
    for holder, where in ((record, ""), (trace, path))[: 2 if path else 1]:
        for at, observation in items_of(holder.get("observations"), f"{where}/observations"):
            if type(observation) is dict:
                spans.append(_span(observation, at, labels, trace_id))
            else:
                others.append((at, observation))
    # A trace's input and output repeat its root's, unless the application has set its own.
    whole = {key: json_within(trace.get(key)) for key in ("input", "output")}
    own = {key: value for key, value in trace.items() if key != "observations"} | whole
    last = _span(own | {"type": "chain"}, path, labels, trace_id)
    last.span_id, last.start = "", first_value(trace, "timestamp")
    last.end = max((first_text({"end": span.end}, "end") for span in spans), default=None)
    beside = {key: record[key] for key in record.keys() - {"trace", "observations"}} if path else {}
    return read_spans([*spans, last], context, [("", beside), *others])


def _span(observation: Object, path: str, labels: Object, trace_id: str) -> TraceSpan:
    metadata = as_object(embedded(observation.get("metadata")))
    attributes = {
        "langfuse.observation.type": first_text(observation, "type"),
        "metadata": metadata,
    }
    attributes |= as_object(embedded(metadata.get("attributes"))) | _labels(observation)
    attributes |= {key: observation[key] for key in ("input", "output") if observation.get(key)}
    resource = as_object(metadata.get("resourceAttributes"))
    return TraceSpan(
        path,
        attributes,
        name=first_text(observation, "name"),
        trace_id=first_text(observation, "traceId", "trace_id")[:LONGEST_ID] or trace_id,
        span_id=first_text(observation, "id")[:LONGEST_ID],
        parent_id=first_text(observation, "parentObservationId", "parent_observation_id"),
        start=first_value(observation, "startTime", "start_time"),
        end=first_value(observation, "endTime", "end_time"),
        error=first_text(observation, "statusMessage", "status_message"),
        failed=lower_case(observation.get("level")) == "error" or None,
        resource_labels=labels | {"service.name": resource.get("service.name")},
        rest=observation,
        places=_PLACES,
    )


def _labels(holder: Object) -> Object:
    labels = {
        "session.id": first_text(holder, "sessionId", "session_id"),
        "user.id": first_text(holder, "userId", "user_id"),
    }
    return {key: text[:LONGEST_ID] for key, text in labels.items() if text}


FORMAT = LogFormat("langfuse", _recognises, _read, is_swept=False)
