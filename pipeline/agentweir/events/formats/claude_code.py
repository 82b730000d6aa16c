"""The lines of Claude Code's transcripts, and the long results that it keeps beside them."""

import re

from agentweir.events import blocks, conversation, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.continuity import RESULT_FILE
from agentweir.events.identity import event_identity
from agentweir.events.json_values import as_object, as_text, first_text, lower_case, prose_in
from agentweir.events.model import Event, LogSource
from agentweir.events.sweep import with_unread

_BOOKKEEPING = {"file-history-snapshot", "summary", "attribution-snapshot"}
_TEXTS = {"summary": "assistant", "lastPrompt": "user"}
_SAVED_TO = re.compile(r"[/\\]tool-results[/\\]([\w-]{1,100})\.")
_NOTICE_LENGTH = 1_000


def _is_line(record: Object) -> bool:
    kind = record.get("type")
    if type(kind) is not str:
        return False
    if "leafUuid" in record or (kind in _BOOKKEEPING and "messageId" in record):
        return True
    # Bookkeeping has no id of its own. Its types are joined by hyphens, as in `queue-operation`.
    return "sessionId" in record and ("uuid" in record or "-" in kind or kind in ("tag", "mode"))


def _read(record: Object, context: Context) -> list[Event]:
    session = context.session_id = first_text(record, "sessionId") or context.session_id
    data = as_object(record.get("data"))
    agent = context.agent_id = (
        first_text(data, "agentId") or first_text(record, "agentId") or context.agent_id
    )
    events = _line(record, "")
    if data:
        events += _progress(record, data)
    if record.get("type") == RESULT_FILE:
        events += parts.tool_result(
            [first_text(record, "text")], "", "", first_text(record, "name")
        )
        parts.stamped(events, anchor="file " + first_text(record, "name"))
    conversation.name_results(events, context)
    for event in events:
        event.session_id, event.agent_id = event.session_id or session, event.agent_id or agent
        event.time = event.time or record.get("timestamp")
        if event.type == "tool_response" and event.call_id:
            _tie_to_other_copies(event, context)
    return with_unread(_without_copies(record), events)


def _line(line: Object, path: str) -> list[Event]:
    kind, message = lower_case(line.get("type")), line.get("message")
    if type(message) is dict and line.get("isCompactSummary"):
        message = message | {"role": "assistant"}
    events = [] if message is None else blocks.read_messages(message, f"{path}/message", kind)
    # Such as a skill's instructions, which come from a file and not from the person.
    for event in events if line.get("isMeta") else ():
        if event.type == "llm_input" and event.content:
            event.type, event.also_read_as = "tool_response", ("user_input",)
    # `toolUseResult` is a second view of a result, so it is read only where the first is missing.
    if "toolUseResult" in line and not any(event.type == "tool_response" for event in events):
        events += parts.tool_result(blocks.texts_of(line["toolUseResult"]), f"{path}/toolUseResult")
    for key in filter(line.get, _TEXTS):
        events += parts.stamped(parts.said(_TEXTS[key], as_text(line[key]), f"/{key}"), anchor=key)
    if kind == "queue-operation":
        events += blocks.read_blocks(line.get("content"), "/content", "user")
    if "attachment" in line:
        events += _attachment(line, path)
    if "shape" in line:
        events += _settings(as_object(line["shape"]), "/shape")
    for event in events:
        if not (event.anchor or event.id):
            event.id = first_text(line, "uuid")
    return events


def _attachment(line: Object, path: str) -> list[Event]:
    """What the harness adds to a turn: a file, a hook's output, a skill, or a queued prompt."""
    attachment, path = as_object(line["attachment"]), f"{path}/attachment"
    if prompt := attachment.get("prompt"):
        return blocks.read_blocks(prompt, f"{path}/prompt", "user")
    if settings := _settings(attachment, path):
        return settings
    return parts.injected(prose_in([line["attachment"], line.get("rendered")]), path)


def _settings(request: Object, path: str) -> list[Event]:
    """The system prompt and the tools, of which a transcript keeps several snapshots."""
    events = blocks.read_tools(request.get("tools"), f"{path}/tools")
    for key in filter(request.get, ("system", "systemPrompt", "cliPrefix")):
        events += blocks.read_blocks(request[key], f"{path}/{key}", "system")
    return parts.stamped(events, anchor="settings", log_source=LogSource("claude code", path))


def _progress(line: Object, data: Object) -> list[Event]:
    """A sub-agent's own line, with the id that it has in its own file, or a command's output."""
    events = _line(as_object(data.get("message")), "/data/message")
    if prompt := first_text(data, "prompt"):
        events = [event for event in events if event.content != prompt]
        events += parts.stamped(parts.said("user", prompt, "/data/prompt"), anchor="prompt")
        events[-1].is_history = True
    call_id = first_text(line, "parentToolUseID")
    if output := [first_text(data, key) for key in ("fullOutput", "output") if data.get(key)]:
        so_far = output if output[-1] not in output[0] else output[:1]
        growing = parts.tool_result(so_far, "/data", "", call_id)
        events += parts.stamped(growing, anchor=call_id, is_fragment=bool(call_id))
    return events


def _tie_to_other_copies(result: Event, context: Context) -> None:
    """Makes a command's progress, its result and the file with all of it one event."""
    seen, scope = context.memories.duplicates, context.conversation
    if known := seen.get(scope, f"result {result.call_id}"):
        identity, _, time = known.partition(" ")
        result.same_as, result.time = bytes.fromhex(identity), result.time or time
    saved = _SAVED_TO.search(result.content, 0, _NOTICE_LENGTH)
    name = saved[1] if saved else result.call_id if result.is_fragment and not known else ""
    if name and (result.id or result.anchor):
        time = as_text(result.time)[:64]
        seen.put(scope, f"result {name}", f"{event_identity(result, '').hex()} {time}")
        context.memories.names.put(scope, f"call {name}", result.tool_name)


def _without_copies(line: Object) -> Object:
    data = line.get("data")
    if type(data) is dict and type(data.get("message")) is dict:
        inner = data["message"] | {"toolUseResult": None}
        line = line | {"data": data | {"message": inner, "normalizedMessages": None}}
    return line | {"toolUseResult": None} if "toolUseResult" in line else line


FORMAT = LogFormat("claude_code_transcript", _is_line, _read, is_swept=False)
