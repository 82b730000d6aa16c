"""Agent2Agent: the messages and artifacts that one agent sends another."""

from collections.abc import Iterator
from typing import Any

from agentweir.events import blocks, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.json_values import as_object, as_text, first_text, first_value, items_of
from agentweir.events.model import Event

_METHODS = {
    *("message/send", "message/stream", "tasks/send", "tasks/sendSubscribe"),
    *("SendMessage", "SendStreamingMessage"),
}
_HOLDERS = (
    *("params", "result", "task", "statusUpdate", "artifactUpdate"),
    *("history", "status", "message", "artifact", "artifacts"),
)
_DEEPEST = 5


def _recognises(record: Object) -> bool:
    if "jsonrpc" not in record:
        is_message = "messageId" in record and "parts" in record
        return is_message or ("contextId" in record and any(_messages(record, "", "", 0)))
    if "method" in record:
        return as_text(record["method"]) in _METHODS
    # An MCP result has `content`, and must not lose its tool's name by posing as one of these.
    return "content" not in as_object(record.get("result")) and any(_messages(record, "", "", 0))


def _read(record: Object, context: Context) -> list[Event]:
    events = []
    for path, message, session in _messages(record, "", "", 0):
        texts = [text for _, part in items_of(message["parts"]) for text in _texts(part)]
        events += parts.stamped(
            parts.agent_message(texts, path),
            # A task lists its history again with each update.
            id=first_text(message, "messageId", "artifactId"),
            session_id=context.session_id or session,
        )
    return events


def _messages(value: Any, path: str, session: str, depth: int) -> Iterator[tuple[str, Object, str]]:
    """Each object with parts, with its path and its context's id."""
    if type(value) is not dict or depth > _DEEPEST:
        return
    session = first_text(value, "contextId", "sessionId") or session
    if type(value.get("parts")) is list:
        yield path, value, session
        return
    for key in filter(value.get, _HOLDERS):
        for where, child in items_of(value[key], f"{path}/{key}"):
            yield from _messages(child, where, session, depth + 1)


def _texts(part: Any) -> list[str]:
    own = as_object(part) | as_object(as_object(part).get("file"))
    mime = first_text(own, "mimeType", "mediaType")
    file = blocks.decoded_file(first_value(own, "bytes", "raw"), mime)
    return [as_text(own.get("text")), as_text(own.get("data")), file]


FORMAT = LogFormat("a2a", _recognises, _read, is_payload=True)
