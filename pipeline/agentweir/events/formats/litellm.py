"""LiteLLM's StandardLoggingPayload and spend logs: one record for each call, with both halves."""

from agentweir.events import blocks, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.failures import failure_flag
from agentweir.events.formats.model_api import read_call
from agentweir.events.json_values import as_object, embedded, first_text
from agentweir.events.memory import Conversation
from agentweir.events.model import Event

_PARAMETERS_WITH_TEXT = ("tools", "functions", "system", "instructions")


def _read(record: Object, context: Context) -> list[Event]:
    metadata = as_object(embedded(record.get("metadata")))
    tool = as_object(metadata.get("mcp_tool_call_metadata"))
    session = first_text(record, "session_id") or first_text(tool, "mcp_session_id")
    is_spend_log = "request_id" in record and "id" not in record
    # A spend log's session is the trace, which is new on each call unless the client set it.
    trace, session = (session, "") if is_spend_log else (first_text(record, "trace_id"), session)
    events = _tool_use(tool, record) if tool else _model_call(record, context, session)
    is_guessed = not (session or context.session_id or _is_session(trace, events, record, context))
    events += _failure(record, metadata)
    call_id = first_text(record, "id", "request_id")
    for event in events:
        event.time = record.get("startTime") or event.time
        event.id = "" if event.anchor else call_id
        event.session_is_guessed = is_guessed
    return parts.stamped(
        events,
        session_id=session or context.session_id or trace,
        agent_id=first_text(metadata, "user_api_key_alias"),
        user_id=first_text(record, "end_user") or first_text(metadata, "user_api_key_user_id"),
    )


def _tool_use(tool: Object, record: Object) -> list[Event]:
    name, path = first_text(tool, "name"), "/metadata/mcp_tool_call_metadata"
    result = tool.get("result") or record.get("response")
    # For an MCP call, `messages` and `response` only repeat the metadata.
    repeated = [first_text(record, "messages")]
    events = parts.tool_call(name, tool.get("arguments"), path, spellings=repeated)
    # LiteLLM's "success" says only that the server answered.
    failed = failure_flag(record) or failure_flag(result)
    results = parts.tool_result(blocks.texts_of(result), f"{path}/result", name, failed=failed)
    events += results or (parts.silent_failure(f"{path}/result", name) if failed else [])
    return parts.stamped(events, server=first_text(tool, "mcp_server_name"))


def _model_call(record: Object, context: Context, session: str) -> list[Event]:
    parameters = as_object(record.get("model_parameters"))
    request = {key: parameters.get(key) for key in _PARAMETERS_WITH_TEXT}
    request["messages"], path = embedded(record.get("messages")), ""
    proxied = as_object(embedded(record.get("proxy_server_request")))
    if proxied and not request["messages"]:
        request, path = as_object(proxied.get("body")) or proxied, "/proxy_server_request"
    request = request | {"user": record.get("end_user") or request.get("user")}
    reply = embedded(record.get("response")) if "request_id" in record else record.get("response")
    return read_call(request, path, reply, "/response", context, session)


def _failure(record: Object, metadata: Object) -> list[Event]:
    """A provider's error, which can quote any part of the request."""
    details = as_object(record.get("error_information") or metadata.get("error_information"))
    texts = [first_text(record, "error_str")]
    texts += [first_text(details, key) for key in ("error_message", "traceback")]
    return parts.injected(texts, "/error_str")


def _is_session(trace: str, events: list[Event], record: Object, context: Context) -> bool:
    """Whether a trace id tells this conversation from another with the very same messages.

    Clients can put their session there, but by default it is new on each turn, and so cannot be
    part of what a message is. A turn that is answered under two traces shows two conversations.
    """
    asked = [event.anchor for event in events if event.anchor and "/messages" in event.path]
    if not trace or not asked:
        return False
    seen, own = context.memories.duplicates, Conversation(context.stream, trace)
    if seen.get(own, "is a session"):
        return True
    if record.get("status") == "failure":
        return False
    stream, turn = Conversation(context.stream, ""), f"turn {len(asked)} {asked[-1]}"
    first = seen.get(stream, turn)
    if not first:
        seen.put(stream, turn, trace)
    elif not trace.endswith(first):
        seen.put(own, "is a session", "yes")
        return True
    return False


FORMAT = LogFormat("litellm", lambda record: "call_type" in record and "startTime" in record, _read)
