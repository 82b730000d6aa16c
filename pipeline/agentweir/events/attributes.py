"""Any event as a span, under the attribute names that ATR rules use."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from agentweir.events.analysis import KIND, Analysis
from agentweir.events.json_values import as_text, embedded
from agentweir.events.model import MAIN_FIELD

CLASS, DESTINATIONS, HAZARD = "tool.class", "tool.destinations", "tool.hazards"
CALL_LISTS = (CLASS, DESTINATIONS, HAZARD)
"""What is worked out about a call. Each is a list."""
NAME, ARGUMENT = "tool.name", "tool.args."

LONGEST_SHARED = 1_024
"""Of an attribute that many events share. Whatever reads it does so again for each of them."""

_OWN = {
    "session.id": "session_id",
    "agent.id": "agent_id",
    "tool.name": "tool_name",
    "trace.id": "trace_id",
    "event.type": "type",
}
# An attribute that the log gives under one of these names comes first.
_UNLESS_GIVEN = {"user.id": "user_id", "server.name": "server"}
_ALSO_CALLED = {
    "conversation.id": ("gen_ai.conversation.id",),
    "tool.args": ("gen_ai.tool.call.arguments", "input.value"),
}
_RENAMED = tuple(_ALSO_CALLED)


def attribute(analysis: Analysis, path: str) -> Any:
    """The value of an event's attribute, by its ATR name. None if it has none."""
    value = given_attribute(analysis, path)
    if value is None and path in _UNLESS_GIVEN:
        return getattr(analysis.event, _UNLESS_GIVEN[path]) or None
    if value is None and path in CALL_LISTS and (call := analysis.call):
        if path == DESTINATIONS:
            return [each.value for each in call.destinations] or None
        return [*(call.classes if path == CLASS else call.hazards)] or None
    return value


def given_attribute(analysis: Analysis, path: str) -> Any:
    """As ``attribute``, without the user and server that an event may have from its wrapper."""
    if path == KIND:
        return analysis.span_kind
    event = analysis.event
    # A span's session may be only its trace id, standing in; an invariant must not compare that.
    is_own = path in _OWN and not (event.is_span and path == "session.id")
    if is_own and (own := getattr(event, _OWN[path])):
        return own
    for holder in (event.metrics, event.metadata, event.fields):
        if holder and (found := _within(holder, path)) is not None:
            return found
    if path.startswith(_RENAMED):
        for name, others in _ALSO_CALLED.items():
            if path == name or path.startswith(name + "."):
                own = event.fields.get("tool_args") if name == "tool.args" else None
                given = (own, *map((event.metadata or {}).get, (name, *others)))
                value = next((value for value in given if value is not None), None)
                return _within({name: value}, path)
    return (event.content or None) if path in ("content", MAIN_FIELD[event.type]) else None


def _within(holder: Mapping[str, Any], path: str) -> Any:
    """Looks up a dotted path.

    Keys may have dots of their own, and a value may be JSON in a string.
    """
    if path in holder:
        return holder[path]
    head = path
    while head := head.rpartition(".")[0]:
        if head in holder and isinstance(inner := _opened(holder[head]), dict):
            return _within(inner, path[len(head) + 1 :])
    return None


def _opened(value: Any) -> Any:
    is_short = type(value) is str and len(value) <= LONGEST_SHARED
    return _embedded_in_short(value) if is_short else embedded(value)


_embedded_in_short = lru_cache(maxsize=64)(embedded)


def abridged(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes with each long value cut short, as text, for many events to share."""
    texts = ((key, value, as_text(value)) for key, value in attributes.items())
    return {k: v if len(text) <= LONGEST_SHARED else text[:LONGEST_SHARED] for k, v, text in texts}
