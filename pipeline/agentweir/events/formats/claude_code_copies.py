"""Makes one event of the several lines in which a Claude Code transcript tells of it."""

import re

from agentweir.events import blocks, echoes, parts
from agentweir.events.context import Context, Object
from agentweir.events.identity import event_identity
from agentweir.events.json_values import as_text, first_text, prose_in
from agentweir.events.model import Event

STARTED_CALL, REQUEST_MESSAGE = "call-started", "api-request-blob"
"""The types of line that repeat a call, and a message in the form in which it was sent."""

_SAVED_TO = re.compile(r"[/\\]tool-results[/\\]([\w-]{1,100})\.")
_NOTICE_LENGTH = 1_000
_LOGS_REQUESTS = "logs requests"


def started_call(line: Object) -> list[Event]:
    """A call that is about to run. This line can precede its own, and even the prompt."""
    call_id = first_text(line, "toolUseId")
    events = parts.tool_call(first_text(line, "name"), line.get("input"), "/input", call_id)
    return parts.stamped(events, id=call_id, is_partial=True)


def note_sent(line: Object, events: list[Event], context: Context) -> None:
    """Remembers the text that a line adds to the next request."""
    if "rendered" in line:
        texts = prose_in(line["rendered"])
    else:
        texts = [event.content for event in events if not event.call_id]
    if texts:
        echoes.remember("\n".join(texts), f"sent {context.agent_id}", context)


def request_message(line: Object, context: Context) -> list[Event]:
    """What a message to the model holds beyond the lines that it was put together from.

    Its role is no speaker: a "system" message holds attached files too.
    """
    context.memories.names.put(context.conversation, _LOGS_REQUESTS, "yes")
    read = blocks.read_messages(line.get("message"), "/message")
    prompts = [e.content or e.fields.get("content", "") for e in read if e.type == "llm_input"]
    added = parts.notice(prompts, "/message")
    for event in added:
        echoes.remove_copies(event, [echoes.recalled(f"sent {context.agent_id}", context)], context)
    events = [event for event in read if event.type != "llm_input"] + added
    return parts.stamped(events, anchor=first_text(line, "hash") or "request", is_history=True)


def tie_to_other_copies(event: Event, context: Context, *, is_copy: bool) -> None:
    """Gives a call or a result the identity of its first report.

    A copy is a started call, a command's progress, or a part of a request.
    """
    seen, scope = context.memories.duplicates, context.conversation
    kind = "call" if event.type == "tool_call" else "result"
    # Some providers number their calls anew in each turn, so two own lines are never tied.
    of_copy, of_own = f"{kind} {event.call_id}", f"own {kind} {event.call_id}"
    known = seen.get(scope, of_copy) or (seen.get(scope, of_own) if is_copy else "")
    if known and not is_copy:
        tied = seen.get(scope, f"line {of_copy}") or event.id
        seen.put(scope, f"line {of_copy}", tied)
        known = known if tied == event.id else ""
    if known:
        identity, _, time = known.partition(" ")
        event.same_as, event.time = bytes.fromhex(identity), event.time or time
    if not (event.id or event.anchor):
        return
    if kind == "result" and (saved := _SAVED_TO.search(event.content, 0, _NOTICE_LENGTH)):
        _note(event, f"result {saved[1]}", context)
        context.memories.names.put(scope, f"call {saved[1]}", event.tool_name)
    if known:
        return
    if is_copy or kind == "call" or context.memories.names.get(scope, _LOGS_REQUESTS):
        _note(event, of_copy if is_copy else of_own, context)


def _note(event: Event, key: str, context: Context) -> None:
    event.same_as = event_identity(event, "")
    note = f"{event.same_as.hex()} {as_text(event.time)[:64]}"
    context.memories.duplicates.put(context.conversation, key, note)
