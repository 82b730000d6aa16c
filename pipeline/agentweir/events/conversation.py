"""Ties the events of a conversation together, so that a resent message is the same event again."""

from collections.abc import Sequence
from hashlib import sha256

from agentweir.base.text import utf8
from agentweir.events.context import Context
from agentweir.events.memory import Conversation
from agentweir.events.model import Event
from agentweir.events.parts import borrow_name

# Shorter ids, such as call_1, come again in other conversations.
UNIQUE_CALL_ID = 16


def name_results(events: Sequence[Event], context: Context, session_id: str = "") -> None:
    """Gives each tool result the name from its call, in this record or an earlier one."""
    names = context.memories.names
    for event in events:
        if event.call_id:
            conversation = Conversation(context.stream, session_id or context.session_id)
            key = f"call {event.call_id}"
            if event.type == "tool_call":
                names.put(conversation, key, event.tool_name)
            elif not event.tool_name:
                borrow_name([event], names.get(conversation, key))


def follow_session(context: Context, log_format: str, opened: str) -> None:
    """Gives a line the session that the first line of its file named, if it has no other."""
    servers, stream = context.memories.servers, Conversation(context.stream, "")
    if opened:
        servers.put(stream, f"{log_format} session", opened)
    context.session_id = (
        opened or context.session_id or servers.get(stream, f"{log_format} session")
    )


def join_root_session(context: Context, own: str, parent: str) -> None:
    """Gives a sub-agent's record its parent's session, or the one that the parent has joined."""
    if not parent:
        context.session_id = own or context.session_id
        return
    context.session_id = root_session(context, parent)
    if own and own != parent:
        stream = Conversation(context.stream, "")
        context.memories.servers.put(stream, f"root of {own}", context.session_id)


def root_session(context: Context, own: str) -> str:
    """The session that this one has joined, or else itself."""
    return context.memories.servers.get(Conversation(context.stream, ""), f"root of {own}") or own


def mark_history(messages: Sequence[Event]) -> None:
    """Marks the events before the model's last turn as history, which was logged before."""
    if len(messages) < 2:
        return
    by_model = [event.type in ("llm_output", "tool_call") for event in messages]
    starts = [i for i, is_own in enumerate(by_model) if is_own and not (i and by_model[i - 1])]
    for event in messages[: starts[-1] if starts else 0]:
        event.is_history = True


def anchor_by_history(
    messages: Sequence[Event], tools: Sequence[Event], *, has_session: bool, earlier: str = ""
) -> None:
    """Anchors each message to a digest of all up to it, and the tools to the opening messages.

    A reply is logged without its history, and comes back as part of the next request. So what the
    model wrote is anchored without history, wherever something else tells conversations apart.
    """
    digest = sha256(utf8(earlier))
    opening = ""
    for event in messages:
        text = event.content or event.fields.get("content", "")
        step = f"{event.type} {event.call_id} {len(text)} {text}"
        # Reasoning is dropped from later turns, and a system prompt often holds the time of day.
        is_message = bool(event.content) and not event.is_aside
        if is_message or event.type == "tool_call" or not (has_session or opening):
            digest.update(utf8(step))
        event.anchor = digest.hexdigest()
        if not opening and is_message:
            opening = event.anchor
        if event.type == "tool_call" and len(event.call_id) >= UNIQUE_CALL_ID:
            event.anchor = event.call_id
    if has_session:
        anchor_by_repetition([e for e in messages if e.type in ("llm_output", "tool_call")])
    for event in tools:
        event.anchor = "tools" if has_session else opening or digest.hexdigest()
    for event in () if has_session else (*messages, *tools):
        event.opening = opening


def anchor_by_repetition(events: Sequence[Event]) -> None:
    """Within a known session, a text is told from its repeats by its call id or by counting."""
    seen: dict[tuple[str, str], int] = {}
    for event in events:
        key = (event.type, event.content)
        seen[key] = seen.get(key, 0) + 1
        event.anchor = f"call {event.call_id}" if event.call_id else f"copy {seen[key]}"
