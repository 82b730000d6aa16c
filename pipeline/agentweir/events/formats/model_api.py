"""OpenAI chat and Responses, and Anthropic Messages. Their plain requests can be identical."""

from __future__ import annotations

from typing import Any

from agentweir.events import blocks, conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.json_values import (
    as_object,
    as_text,
    embedded,
    first_text,
    first_value,
    items_of,
)
from agentweir.events.model import Event

_KNOWN_IN_A_REQUEST = {
    *("system", "instructions", "messages", "input", "tools", "functions"),
    *("response", "choices", "metadata", "user", "stop", "stop_sequences", "timestamp", "time"),
}


def _is_request(body: Object) -> bool:
    if type(body.get("messages")) is list:
        return "model" in body or any("role" in as_object(item) for item in body["messages"])
    return "model" in body and "input" in body and "output" not in body


def _is_reply(body: Object) -> bool:
    return (
        body.get("object") in ("chat.completion", "text_completion", "response")
        or ("model" in body and type(body.get("choices")) is list)
        or ("role" in body and ("content" in body or "tool_calls" in body))
    )


def _halves(record: Object) -> tuple[Object, Any]:
    """A record's request and reply.

    A gateway logs a request and its reply together.
    """
    request, reply = (embedded(record.get(key)) for key in ("request", "response"))
    if _is_request(as_object(request)) or _is_reply(as_object(reply)):
        if type(request) is not dict or not request:
            request = {"messages": request or record.get("messages")}
        return request, reply
    return {}, None


def _recognises(record: Object) -> bool:
    return _is_request(record) or _is_reply(record) or bool(_halves(record)[0])


def _read(record: Object, context: Context) -> list[Event]:
    request, reply = _halves(record)
    if request:
        events = read_call(request, "/request", reply, "/response", context, _session(record))
    elif _is_reply(record):
        asked = {key: record[key] for key in ("system", "messages", "input") if record.get(key)}
        if asked:
            asked |= {key: record.get(key) for key in ("instructions", "tools")}
        events = read_call(asked, "", record, "", context, _session(record))
    else:
        events = read_call(record, "", record.get("response"), "/response", context, "")
    time = first_value(record, "timestamp", "time")
    return parts.stamped(events, time=time, agent_id=first_text(record, "agent_id", "agentId"))


def read_call(
    request: Object, request_path: str, reply: Any, reply_path: str, context: Context, session: str
) -> list[Event]:
    """The events of one call of a model, of which either half may be missing."""
    answer = as_object(reply)
    session = session or _session(request) or _session(answer) or context.session_id
    history, tools = _asked(request, request_path)
    if not request:
        # A reply of the Responses API repeats these.
        history, tools = _asked({k: answer.get(k) for k in ("instructions", "tools")}, reply_path)
    replied = _replied(reply, reply_path)
    conversation.mark_history(history + replied)
    conversation.name_results(history + replied, context, session)
    conversation.anchor_by_history(
        history + replied,
        tools,
        has_session=bool(session),
        earlier=_end_user(request) + first_text(request, "previous_response_id"),
    )
    if not request and not session:
        reply_id = first_text(answer, "id")
        for event in replied:
            if event.anchor != event.call_id:
                event.anchor, event.id = "", reply_id
    time = first_value(answer, "created", "created_at")
    return parts.stamped(history + tools + replied, session_id=session, time=time)


def _asked(request: Object, path: str) -> tuple[list[Event], list[Event]]:
    history, tools = [], []
    for key in ("system", "instructions"):
        history += blocks.read_messages(request.get(key), f"{path}/{key}", "system")
    for key in ("messages", "input"):
        history += blocks.read_messages(request.get(key), f"{path}/{key}")
    for key in ("tools", "functions"):
        tools += blocks.read_tools(request.get(key), f"{path}/{key}")
    # Such as a prompt's variables or an output schema, which are resent as the tools are.
    return history, tools + parts.unread(request, _KNOWN_IN_A_REQUEST, path, history)


def _replied(reply: Any, path: str) -> list[Event]:
    if type(reply) is not dict or "role" in reply:
        return blocks.read_messages(reply, path, "assistant")
    if "choices" not in reply and "output" not in reply:
        return parts.said("system", as_text(reply) if reply else "", path)
    events = blocks.read_messages(reply.get("output"), f"{path}/output", "assistant")
    for where, choice in items_of(reply.get("choices"), f"{path}/choices"):
        message = first_value(as_object(choice), "message", "delta", "text")
        events += blocks.read_messages(message or choice, f"{where}/message", "assistant")
    return events


def _end_user(request: Object) -> str:
    """The id of the end user, which helps to tell conversations apart.

    Two people who open with the same words are in two conversations.
    """
    named = first_text(request, "safety_identifier", "user")
    return named or first_text(as_object(request.get("metadata")), "user_id")


def _session(body: Object) -> str:
    named = body.get("conversation")
    own = first_text(named, "id") if type(named) is dict else as_text(named)
    keys = ("session_id", "sessionId", "conversation_id")
    return own or first_text(body, *keys) or first_text(as_object(body.get("metadata")), *keys)


FORMAT = LogFormat("model_api", _recognises, _read)
