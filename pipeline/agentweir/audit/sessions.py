"""Tells what an agent was shown from what it wrote."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agentweir.events.json_values import as_text
from agentweir.events.model import MAIN_FIELD, Event, Record

DESCRIPTION, RESPONSE, MESSAGE = "tool description", "tool response", "agent message"

_KINDS = {
    "user_input": "prompt",
    "tool_description": DESCRIPTION,
    "tool_response": RESPONSE,
    "agent_message": MESSAGE,
}
_NEVER_SHOWN = ("tool_name", "tool_args", "agent_output")
_BY_THE_MODEL = ("llm_output", "tool_call", "agent_behavior")


@dataclass(frozen=True)
class Passage:
    """The texts of one kind, such as a tool's response, that one event holds."""

    event: Event
    kind: str
    """Empty for what the model wrote, and for the names of tools."""
    texts: tuple[str, ...]

    @property
    def document(self) -> str:
        return json.dumps({"content": self.texts})


def json_of(record: Record) -> str:
    """A readable record as JSON text, whatever its encoding."""
    if record.data[:1] == b"\n":
        from agentweir.events.formats.otlp_protobuf import decode

        if decoded := decode(record.data):
            return as_text(decoded)
    return record.data.decode(json.detect_encoding(record.data), "replace")


def passages(events: Sequence[Event]) -> Iterator[Passage]:
    """Splits a record's events into passages, by who wrote each text."""
    for event in events:
        yield from _passages(event, event.type in _BY_THE_MODEL or event.is_fragment)


def _passages(event: Event, is_own: bool) -> Iterator[Passage]:
    main = MAIN_FIELD[event.type]
    named = [*event.fields.items()]
    if event.content != event.fields.get("tool_description"):
        named.insert(0, (main, event.content))
    named += [(name or main, text) for name, more in (event.more or {}).items() for text in more]
    kinds: dict[str, dict[str, None]] = {}
    for name, text in named:
        if text:
            kinds.setdefault(_kind(name, event, is_own), {})[text] = None
    return (Passage(event, kind, tuple(texts)) for kind, texts in kinds.items())


def _kind(field: str, event: Event, is_own: bool) -> str:
    if field in _KINDS:
        return _KINDS[field]
    if is_own or field in _NEVER_SHOWN:
        return ""
    if field != "content":
        return f"field {field}"
    return {"llm_input": "system prompt", "multi_agent_message": MESSAGE}.get(event.type, RESPONSE)
