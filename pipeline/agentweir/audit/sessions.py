"""Tells what an agent was shown from what it wrote."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from agentweir.events.json_values import as_object, as_text, embedded, lower_case, parse_json
from agentweir.events.model import MAIN_FIELD, MAX_DEPTH, Event, Record

DESCRIPTION, RESPONSE, MESSAGE = "tool description", "tool response", "agent message"

_KINDS = {
    "user_input": "prompt",
    "tool_description": DESCRIPTION,
    "tool_response": RESPONSE,
    "agent_message": MESSAGE,
}
_NEVER_SHOWN = ("tool_name", "tool_args", "agent_output")
_BY_THE_MODEL = ("llm_output", "tool_call", "agent_behavior")
_MODEL_ROLES = ("assistant", "model", "ai")
_THOUGHTS = ("thinking", "reasoning", "compaction")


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


def passages(record: Record, events: Sequence[Event]) -> Iterator[Passage]:
    """Splits a record's events into passages, by who wrote each text."""
    own: set[str] | None = None
    for event in events:
        is_own = event.type in _BY_THE_MODEL or event.is_fragment
        if event.type == "llm_input" and not event.content and not is_own:
            # Readers give reasoning the same shape as a system prompt.
            own = _model_lines(record) if own is None else own
            is_own = own.issuperset(event.fields.get("content", "\0").split("\n"))
        yield from _passages(event, is_own)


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


def _model_lines(record: Record) -> set[str]:
    """The lines that a record holds only as the model's words."""
    lines: dict[bool, set[str]] = {True: set(), False: set()}
    pending: list[tuple[Any, bool]] = [(parse_json(json_of(record).encode(), MAX_DEPTH), False)]
    while pending:
        raw, is_own = pending.pop()
        value = embedded(raw)
        if type(raw) is str:
            lines[is_own].update(raw.split("\n"))
        node = _as_plain(as_object(value))
        is_own |= lower_case(node.get("role")) in _MODEL_ROLES
        is_own |= lower_case(node.get("type")) in _THOUGHTS
        pending += [(child, is_own) for child in (value if type(value) is list else node.values())]
    return lines[True] - lines[False] | {""}


def _as_plain(node: dict[str, Any]) -> dict[str, Any]:
    """Unwraps an OTLP object, which is a list of pairs with each value wrapped in its type."""
    if type(pairs := as_object(node.get("kvlistValue")).get("values")) is not list:
        return node
    values = {as_text(pair.get("key")): pair.get("value") for pair in map(as_object, pairs)}
    return {key: as_object(value).get("stringValue", value) for key, value in values.items()}
