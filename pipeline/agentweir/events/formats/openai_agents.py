"""The OpenAI Agents SDK's own exports: a trace, a span, or a batch of them under ``data``."""

from typing import Any

from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.formats.span import TraceSpan
from agentweir.events.formats.spans import read_spans
from agentweir.events.json_values import as_object, as_text, first_text, items_of
from agentweir.events.model import LONGEST_ID, Event

_PLACES = {"input": "span_data/input", "output": "span_data/output", "": "span_data"}


def _is_item(value: Any) -> bool:
    return type(value) is dict and value.get("object") in ("trace", "trace.span")


def _recognises(record: Object) -> bool:
    batch = record.get("data")
    return _is_item(record) or (type(batch) is list and bool(batch) and _is_item(batch[0]))


def _read(record: Object, context: Context) -> list[Event]:
    if _is_item(record):
        return read_spans([_span(record, "")], context)
    items = [*items_of(record.get("data"), "/data")]
    others = [(path, item) for path, item in items if type(item) is not dict]
    beside = {key: value for key, value in record.items() if key != "data"}
    spans = [_span(item, path) for path, item in items if type(item) is dict]
    return read_spans(spans, context, [("", beside), *others])


def _span(item: Object, path: str) -> TraceSpan:
    if item.get("object") == "trace":
        labels = {"session.id": item.get("group_id"), "metadata": item.get("metadata")}
        trace_id = first_text(item, "id")[:LONGEST_ID]
        return TraceSpan(path, labels, trace_id=trace_id, rest=item, places=_PLACES)
    data = as_object(item.get("span_data"))
    attributes = {
        "gen_ai.operation.name": first_text(data, "type"),
        "gen_ai.agent.name": first_text(as_object(data.get("data")), "agent_name"),
        "mcp.server.name": first_text(as_object(data.get("mcp_data")), "server"),
        "input": data.get("input"),
        "output": data.get("output") or data.get("response"),
    }
    error = as_object(item.get("error"))
    return TraceSpan(
        path,
        {key: value for key, value in attributes.items() if value},
        name=first_text(data, "name"),
        trace_id=first_text(item, "trace_id")[:LONGEST_ID],
        span_id=first_text(item, "id")[:LONGEST_ID],
        parent_id=first_text(item, "parent_id"),
        start=item.get("started_at"),
        end=item.get("ended_at"),
        error=as_text(error or None),
        failed=bool(error) or None,
        rest=item,
        places=_PLACES,
    )


FORMAT = LogFormat("openai_agents", _recognises, _read, is_swept=False)
