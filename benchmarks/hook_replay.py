"""Turns recorded sessions into the hooks that Claude Code would have sent."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from agentweir.base.text import utf8
from agentweir.events.files import read_records
from agentweir.events.identity import event_identity
from agentweir.events.json_values import as_text, embedded
from agentweir.events.model import Event, Speaker
from agentweir.events.reader import RecordReader
from agentweir.events.speakers import speaker_of


class ReplayedHook(NamedTuple):
    body: bytes
    is_call: bool
    place: tuple[str, str]
    """The source and the path of its event, as an alert has them."""


def sessions_as_hooks(paths: Iterable[Path]) -> dict[str, list[ReplayedHook]]:
    """What no hook shows is left out: system prompts, tools' descriptions and attached files."""
    reader, seen = RecordReader(), set()
    sessions: defaultdict[str, list[ReplayedHook]] = defaultdict(list)
    calls: dict[tuple[str, str], dict[str, object]] = {}
    for record in read_records([*paths]):
        for event in reader.read(record).events:
            identity = event_identity(event, record.source)
            if not event.session_id or event.is_history or identity in seen:
                continue
            seen.add(identity)
            hooks = sessions[event.session_id]
            if payload := _payload(event, calls, f"toolu_{len(hooks):016}"):
                body = utf8(as_text({"session_id": event.session_id, **payload}))
                place = record.source, event.path
                hooks.append(ReplayedHook(body, event.type == "tool_call", place))
    return {session: hooks for session, hooks in sessions.items() if hooks}


def _payload(
    event: Event, calls: dict[tuple[str, str], dict[str, object]], new_id: str
) -> dict[str, object]:
    speaker, key = speaker_of(event), (event.session_id, event.call_id or event.tool_name)
    if event.type == "tool_call":
        arguments = embedded(event.fields.get("tool_args", event.content))
        calls[key] = {"tool_name": event.tool_name, "tool_input": arguments, "tool_use_id": new_id}
        return {"hook_event_name": "PreToolUse", **calls[key]}
    if event.type == "llm_input" and speaker is Speaker.USER and event.content:
        return {"hook_event_name": "UserPromptSubmit", "prompt": event.content}
    if event.type == "tool_response" and speaker is Speaker.OUTSIDE and key in calls:
        return {"hook_event_name": "PostToolUse", **calls[key], "tool_response": event.content}
    return {}
