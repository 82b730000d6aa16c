"""Gemini CLI's chats: one document, or lines of messages and changes to them."""

from typing import Any

from agentweir.events import blocks, conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.continuity import gemini_session
from agentweir.events.failures import failure_flag
from agentweir.events.json_values import as_object, as_text, first_text, items_of
from agentweir.events.model import Event, LogSource

_ROLES = {"user": "user", "gemini": "assistant", "model": "assistant"}
_NOTICES = {"info", "error", "warning"}
_CHANGES = {"$set", "$patch", "$rewindTo"}
_IN_ANY_MESSAGE = {"id", "timestamp", "type", "content"}


def _recognises(record: Object) -> bool:
    if gemini_session(record) or (len(record) == 1 and not _CHANGES.isdisjoint(record)):
        return True
    kind = as_text(record.get("type"))
    if kind == "gemini":
        return "id" in record
    return (kind == "user" or kind in _NOTICES) and record.keys() - {
        "displayContent"
    } == _IN_ANY_MESSAGE


def _read(record: Object, context: Context) -> list[Event]:
    conversation.follow_session(context, "gemini", gemini_session(record))
    messages = [
        *items_of(record.get("messages"), "/messages"),
        *items_of(as_object(record.get("$set")).get("messages"), "/$set/messages"),
        *items_of(as_object(record.get("$patch")).get("updates"), "/$patch/updates"),
    ]
    events = [e for path, message in messages or [("", record)] for e in _message(message, path)]
    conversation.name_results(events, context)
    return events


def _message(value: Any, path: str) -> list[Event]:
    message = as_object(value)
    role = _ROLES.get(as_text(message.get("type")), "")
    thoughts = (as_object(thought) for _, thought in items_of(message.get("thoughts")))
    texts = [first_text(thought, key) for thought in thoughts for key in ("subject", "description")]
    events = parts.reasoning(texts, f"{path}/thoughts")
    for key in filter(message.get, ("content", "parts")):
        events += blocks.read_blocks(message[key], f"{path}/{key}", role)
    parts.stamped(events, log_source=LogSource("gemini", "message"))
    for where, call in items_of(message.get("toolCalls"), f"{path}/toolCalls"):
        events += parts.stamped(
            _call(as_object(call), where), log_source=LogSource("gemini", "call")
        )
    # A message is written again, under the same id, each time that one of its calls moves on.
    for event in events:
        event.anchor = f"call {event.call_id}" if event.call_id else first_text(message, "id")
    return parts.stamped(events, time=message.get("timestamp"))


def _call(call: Object, path: str) -> list[Event]:
    name, call_id = first_text(call, "name"), first_text(call, "id")
    returned = blocks.read_blocks(call.get("result"), path, "tool")
    texts = [text for e in returned for text in (e.content, *(e.more or {}).get("", ()))]
    texts.append(first_text(call, "resultDisplay"))
    # A call's description is its arguments, as they were shown to the user.
    events = parts.tool_call(
        name, call.get("args"), path, call_id, [first_text(call, "description")]
    )
    return events + parts.tool_result(texts, f"{path}/result", name, call_id, failure_flag(call))


FORMAT = LogFormat("gemini_cli", _recognises, _read)
