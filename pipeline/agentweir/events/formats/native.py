"""agentweir's own event format, with the spellings of ATR's engines."""

from agentweir.events import parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.failures import any_failure, truth_of
from agentweir.events.formats import mcp
from agentweir.events.json_values import (
    as_text,
    embedded,
    first_text,
    items_of,
    lower_case,
    prose_in,
)
from agentweir.events.model import MAIN_FIELD, Event
from agentweir.events.sweep import with_unread

_TEXT_FIELDS = frozenset({*MAIN_FIELD.values(), "tool_name", "tool_description"} - {"content"})
_BODY_KEYS = (*_TEXT_FIELDS, "fields", "metrics", "request", "response")
_LABELS = {"type", "event_type", "id", "timestamp", "session_id", "agent_id", "metadata"}
_MAY_FAIL = ("tool_response", "mcp_exchange")
_OPTIONAL_LABELS = frozenset(
    ("sessionId", "agent_id", "agentId", "user_id", "server", "trace_id", "metadata", "metrics")
)
_READ_KEYS = frozenset({*_LABELS, *_TEXT_FIELDS, *_OPTIONAL_LABELS, "content", "fields", "span_id"})


def _event_type(record: Object) -> str:
    kind = lower_case(record.get("type"))
    if kind not in MAIN_FIELD:
        kind = lower_case(record.get("event_type"))
    return kind if kind in MAIN_FIELD else ""


def _recognises(record: Object) -> bool:
    # An MCP server could otherwise hide a result by adding `type` and `content` beside it.
    if not _event_type(record) or ("jsonrpc" in record and mcp.FORMAT.recognises(record)):
        return False
    if record.get("content") or any(map(record.get, _BODY_KEYS)):
        return True
    # Another format may use our type names and keep its text elsewhere.
    return not prose_in([value for key, value in record.items() if key not in _LABELS])


def _read(record: Object, context: Context) -> list[Event]:
    get = record.get
    kind = _event_type(record)
    if not kind:
        return []
    fields: dict[str, str] = {}
    if given := get("fields"):
        for name, value in given.items() if type(given) is dict else [("content", given)]:
            if name and (text := as_text(value)):
                fields[name] = text
    if not _TEXT_FIELDS.isdisjoint(record):
        for name in sorted(_TEXT_FIELDS & record.keys()):
            if text := as_text(record[name]):
                fields.setdefault(name, text)
    content, own_id = as_text(get("content")), as_text(get("id"))
    event = Event(kind, content, fields, own_id, get("timestamp"), as_text(get("session_id")))
    if not _OPTIONAL_LABELS.isdisjoint(record):
        _add_labels(event, record)
    if kind == "mcp_exchange":
        if "request" in record or "response" in record:
            _add_messages(event, record, context)
    elif not event.content:
        event.content = fields.get(MAIN_FIELD[kind], "")
    event.tool_name = fields.get("tool_name", "")
    if kind == "tool_call":
        parts.add_spellings(event)
    if "failed" in record and kind in _MAY_FAIL:
        event.failed = any_failure(event.failed, truth_of(record["failed"]))
    events = [event] if event.content or fields or event.metrics or event.metadata else []
    if event.failed and not events:
        event.is_silent = event.is_bare_name = True
        events = [event]
    others = {key: value for key, value in record.items() if key not in _READ_KEYS}
    return with_unread(others, events) if others else events


def _add_labels(event: Event, record: Object) -> None:
    event.session_id = event.session_id or first_text(record, "sessionId")
    event.agent_id = first_text(record, "agent_id", "agentId")
    event.user_id, event.server = first_text(record, "user_id"), first_text(record, "server")
    if "trace_id" in record:
        event.trace_id, event.span_id = as_text(record["trace_id"]), first_text(record, "span_id")
    metadata, metrics = record.get("metadata"), record.get("metrics")
    event.metadata = metadata if type(metadata) is dict else None
    event.metrics = metrics if type(metrics) is dict else None


def _add_messages(exchange: Event, record: Object, context: Context) -> None:
    """Sorts the texts of a JSON-RPC request and response into the exchange's fields."""
    pieces: list[str] = []
    exchange.pieces = pieces
    for key, body, field in (
        ("request", "params", "tool_args"),
        ("response", "result", "tool_response"),
    ):
        for _, message in items_of(embedded(record.get(key))):
            if type(message) is not dict:
                _add_text(exchange, field, as_text(message))
                continue
            if key == "request" and not {"method", "params", "arguments"} & message.keys():
                rest = {name: value for name, value in message.items() if name != "name"}
                message = {"name": message.get("name"), "arguments": rest or None}
            if not {"method", "result", "error"} & message.keys():
                message = {body: message.get(body, message)}
            if key == "request":
                message = {"method": "tools/call"} | message
            for part in mcp.FORMAT.read(message, context):
                pieces += part.pieces
                exchange.failed = any_failure(exchange.failed, part.failed)
                if part.type == "tool_call":
                    _add_text(exchange, "tool_name", part.tool_name)
                name = "tool_description" if "tool_description" in part.fields else ""
                name = name or ("content" if "content" in part.fields else MAIN_FIELD[part.type])
                for text in [part.content or part.fields.get(name), *(part.more or {}).get("", ())]:
                    _add_text(exchange, name, text or "")


def _add_text(exchange: Event, field: str, text: str) -> None:
    if text and exchange.fields.setdefault(field, text) != text:
        exchange.more = exchange.more or {}
        exchange.more.setdefault(field, []).append(text)


FORMAT = LogFormat("agentweir", _recognises, _read, is_swept=False)
