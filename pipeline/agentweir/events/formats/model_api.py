"""The APIs of OpenAI, Anthropic, Gemini and Bedrock. Their plain requests can be identical."""

from typing import Any

from msgspec.structs import replace

from agentweir.events import blocks, conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.dialects import standard_message
from agentweir.events.formats import fragments
from agentweir.events.framing import unframed
from agentweir.events.json_values import (
    as_object,
    as_text,
    child_path,
    embedded,
    first_text,
    first_value,
    items_of,
)
from agentweir.events.model import Event, LogSource
from agentweir.events.text_calls import with_written_calls

_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_MESSAGE_KEYS = ("messages", "input", "contents", "inputText")
_SETTINGS_KEYS = ("config", "toolConfig")
_NOT_IN_A_REQUEST = {"output", "completion", "result", "answer"}
_CALLS = LogSource("model api", "calls")


def _is_request(body: Object) -> bool:
    names_model = "model" in body or "modelId" in body
    if type(body.get("messages")) is list:
        listed = (standard_message(as_object(item)) for item in body["messages"])
        return names_model or any("role" in message for message in listed)
    if "contents" in body:
        return names_model or any("parts" in as_object(c) for _, c in items_of(body["contents"]))
    if "prompt" in body and names_model:
        return _NOT_IN_A_REQUEST.isdisjoint(body)
    return "model" in body and "input" in body and "output" not in body


def _is_reply(body: Object) -> bool:
    return (
        body.get("object") in ("chat.completion", "text_completion", "response")
        or ("model" in body and type(body.get("choices")) is list)
        or ("role" in body and not {"content", "tool_calls", "parts"}.isdisjoint(body))
        or any("content" in as_object(each) for _, each in items_of(body.get("candidates")))
        or "role" in as_object(as_object(body.get("output")).get("message"))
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
    if _is_request(record) or _is_reply(record) or _halves(record)[0]:
        return True
    return "role" in standard_message(record)


def _read(record: Object, context: Context) -> list[Event]:
    request, reply = _halves(record)
    if request:
        events = read_call(request, "/request", reply, "/response", context, _session(record))
    elif _is_reply(record) or "role" in standard_message(record):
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
    streamed = _streamed(reply, reply_path, replace(context, session_id=session))
    replied = _replied(reply, reply_path) if streamed is None else []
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
    messages = with_written_calls(history + replied, has_session=bool(session))
    for event in messages:
        # A framework sends a call back in its own spelling.
        if event.type == "tool_call" and len(event.call_id) >= conversation.UNIQUE_CALL_ID:
            event.log_source = _CALLS
    end = next((n + 1 for n, event in enumerate(messages) if history and event is history[-1]), 0)
    events = messages[:end] + tools + messages[end:] + (streamed or [])
    return parts.stamped(events, session_id=session, time=time, user_id=_end_user(request))


def _asked(request: Object, path: str) -> tuple[list[Event], list[Event]]:
    """A request's messages, and what it sends again with them, such as its tools."""
    history, tools = [], []
    holders = [(request, path)]
    holders += [
        (as_object(request[key]), f"{path}/{key}") for key in _SETTINGS_KEYS if key in request
    ]
    for holder, where in holders:
        for key in filter(holder.get, _SYSTEM_KEYS):
            history += blocks.read_messages(_without_role(holder[key]), f"{where}/{key}", "system")
        for key in filter(holder.get, ("tools", "functions")):
            tools += blocks.read_tools(holder[key], f"{where}/{key}")
    for key in filter(request.get, _MESSAGE_KEYS):
        history += blocks.read_messages(request[key], f"{path}/{key}")
    if type(prompt := request.get("prompt")) is not dict:
        return history + blocks.read_messages(prompt, f"{path}/prompt"), tools
    for name, value in as_object(prompt.get("variables")).items():
        tools += blocks.read_blocks(value, child_path(f"{path}/prompt/variables", name), "user")
    return history, tools


def _without_role(system: Any) -> Any:
    """Gemini's clients write a system instruction with the role of a user."""
    return system | {"role": "system"} if "parts" in as_object(system) else system


def _streamed(reply: Any, path: str, context: Context) -> list[Event] | None:
    """The events of a reply that was logged as its fragments. None if it was logged whole."""
    is_list = type(reply) is list and bool(reply) and _is_fragment(as_object(reply[0]))
    if not is_list and not (type(reply) is str and unframed(reply)):
        return None
    events = context.read_inner(reply, context)
    for event in events or ():
        event.path = path + event.path
    return events


def _is_fragment(value: Object) -> bool:
    return fragments.FORMAT.recognises(value) or "candidates" in value


def _replied(reply: Any, path: str) -> list[Event]:
    if type(reply) is not dict or "role" in standard_message(reply):
        return blocks.read_messages(reply, path, "assistant")
    output = reply.get("output")
    output = as_object(output).get("message", output)
    events = blocks.read_messages(output, f"{path}/output", "assistant")
    for key in ("choices", "candidates"):
        for where, choice in items_of(reply.get(key), f"{path}/{key}"):
            message = first_value(as_object(choice), "message", "delta", "text", "content")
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
    metadata = as_object(body.get("metadata") or body.get("requestMetadata"))
    return own or first_text(body, *keys) or first_text(metadata, *keys)


def _read_invocation(record: Object, context: Context) -> list[Event]:
    """One of Bedrock's invocation logs, which hold the request and reply of any of its APIs."""
    request = as_object(embedded(as_object(record.get("input")).get("inputBodyJson")))
    reply = embedded(as_object(record.get("output")).get("outputBodyJson"))
    paths = "/input/inputBodyJson", "/output/outputBodyJson"
    labels = as_object(record.get("requestMetadata"))
    events = read_call(request, paths[0], reply, paths[1], context, _session(record))
    for side, key in (("input", "inputBodyS3Path"), ("output", "outputBodyS3Path")):
        if as_object(record.get(side)).get(key):
            context.missing.append(f"its {side} is in S3, where Bedrock puts a large body")
    return parts.stamped(
        events,
        time=record.get("timestamp"),
        agent_id=first_text(labels, "agent_id", "agentId"),
        user_id=first_text(labels, "user_id", "userId"),
    )


FORMAT = LogFormat("model_api", _recognises, _read)
BEDROCK_LOG = LogFormat(
    "bedrock_log", lambda record: record.get("schemaType") == "ModelInvocationLog", _read_invocation
)
