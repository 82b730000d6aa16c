"""Bedrock AgentCore's records in CloudWatch: one span or log record each, without OTLP's envelope.

AWS's exporter moves the messages out of each span, into a log record. They are put back into
the attributes of OpenTelemetry's conventions, and then read as any other producer's.
"""

from typing import Any

from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.dialects import result_blocks
from agentweir.events.formats import otlp
from agentweir.events.json_values import as_object, embedded, first_text, items_of, without
from agentweir.events.memory import Conversation
from agentweir.events.model import Event

_SIDES = ("input", "output")
_STRANDS_TEXTS = ("content", "message", "tool.result")


def _recognises(record: Object) -> bool:
    if "traceId" not in record or ("resource" not in record and "scope" not in record):
        return False
    return "startTimeUnixNano" in record or "body" in record


def _read(record: Object, context: Context) -> list[Event]:
    entry = without(record, "resource", "scope")
    body = as_object(entry.get("body"))
    inputs, outputs = (_messages(body.get(side)) for side in _SIDES)
    if (inputs or outputs) and body.keys() <= {*_SIDES}:
        found = _tool_use(inputs, outputs, record, context) or _conversation(inputs, outputs)
        entry |= {"body": None, "attributes": as_object(entry.get("attributes")) | found}
    kind, entries = ("Spans", "spans") if "startTimeUnixNano" in record else ("Logs", "logRecords")
    scope = {"scope": record.get("scope"), entries: entry}
    resource = {"resource": record.get("resource"), f"scope{kind}": scope}
    events = otlp.FORMAT.read({f"resource{kind}": resource}, context)
    for event in events:
        event.path = event.path.removeprefix(f"/resource{kind}/scope{kind}/{entries}")
    return events


def _messages(side: Any) -> list[Object]:
    listed = items_of(as_object(side).get("messages", side))
    return [item if type(item) is dict else {"content": item} for _, item in listed]


def _tool_use(
    inputs: list[Object], outputs: list[Object], record: Object, context: Context
) -> Object:
    """The attributes of one of Strands' tools. Only the model's request has named it."""
    given = as_object(inputs[0].get("content")) if len(inputs) == 1 else {}
    call_id = first_text(given, "id")
    if not call_id or inputs[0].get("role") != "tool":
        return {}
    session = first_text(as_object(record.get("attributes")), "session.id")
    scope = Conversation(context.stream, session or first_text(record, "traceId"))
    contents = [output.get("content") for output in outputs]
    results = [result_blocks(embedded(as_object(c).get("message", c))) for c in contents]
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": context.memories.names.get(scope, f"call {call_id}"),
        "gen_ai.tool.call.id": call_id,
        "gen_ai.tool.call.arguments": embedded(given.get("content")),
        "gen_ai.tool.call.result": results[0] if len(results) == 1 else results,
    }


def _conversation(inputs: list[Object], outputs: list[Object]) -> Object:
    attributes: dict[str, list[Any]] = {}
    is_function = len(inputs) == 1 and _is_any_json(inputs[0].get("content"))
    for side, messages in zip(_SIDES, (inputs, outputs), strict=True):
        for message in messages:
            content = message.get("content")
            # The exporter calls a function's input the user's and its output the model's.
            if is_function or _is_any_json(content):
                attributes.setdefault(f"{side}.value", []).append(embedded(content))
            else:
                attributes.setdefault(f"gen_ai.{side}.messages", []).extend(_unpacked(message))
    return {
        key: values[0] if key.endswith(".value") and len(values) == 1 else values
        for key, values in attributes.items()
    }


def _is_any_json(content: Any) -> bool:
    return type(content) is str and type(embedded(content)) is dict


def _unpacked(message: Object) -> list[Any]:
    """The messages within one, whose content is text, or JSON with blocks or with messages."""
    content = message.get("content")
    own = as_object(content)
    texts = [own[key] for key in _STRANDS_TEXTS if own.get(key)] or [content]
    messages = []
    for text in texts:
        value = embedded(text)
        if type(value) is not list or not all(type(item) is dict for item in value):
            messages.append(message | {"content": text})
        elif value and "role" in value[0] and message.get("role") != "tool":
            messages += value
        else:
            messages.append(message | {"content": value})
    return messages


FORMAT = LogFormat("agentcore", _recognises, _read, is_swept=False)
