"""Builds events, one kind of text at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agentweir.events.command_lines import command_lines
from agentweir.events.ignored import MASKED
from agentweir.events.json_values import as_object, as_text, first_text, is_prose
from agentweir.events.limits import count_events
from agentweir.events.model import EVERY_ROLE, Event, Speaker
from agentweir.events.speakers import attribute_to

_TYPE_OF_ROLE = {
    **dict.fromkeys(("user", "human"), "llm_input"),
    **dict.fromkeys(("assistant", "model", "ai", "agent", "tool-call"), "llm_output"),
    **dict.fromkeys(("tool", "function", "tool-response"), "tool_response"),
}
_OPERATOR = {"system", "developer"}
_NOT_PROSE_IN_A_TOOL = {"icons", "$schema", "cache_control", "authorization", "headers"}
_LAYERS_OF_A_TOOL = ("function", "custom", "toolSpec")
_PLAIN_TYPES = {"function", "object", "array", "string", "number", "integer", "boolean", "null"}


def is_role(role: str) -> bool:
    return role in _TYPE_OF_ROLE or role in _OPERATOR


def is_tool_role(role: str) -> bool:
    return _TYPE_OF_ROLE.get(role) == "tool_response"


def said(role: str, text: str, path: str) -> list[Event]:
    """The event for a text that was said in a role. An unknown role leaves it to the sweep.

    ATR has no field for the operator's own system prompt, so that is only ``content``.
    """
    if text in MASKED:
        return []
    if kind := _TYPE_OF_ROLE.get(role):
        return [Event(kind, text, path=path)]
    return [Event("llm_input", fields={"content": text}, path=path)] if role in _OPERATOR else []


def reasoning(texts: Iterable[str], path: str) -> list[Event]:
    """The event for a model's thoughts, which are its output, but are not sent back to it."""
    if not (pieces := [text for text in texts if text not in MASKED]):
        return []
    return [Event("llm_output", "\n".join(pieces), path=path, pieces=pieces, is_aside=True)]


def guessed(text: str, path: str, key: str) -> Event:
    """The event for a text that could be anyone's, so that every rule reads it."""
    event = Event("tool_response", text, path=path, guessed_key=key, also_read_as=EVERY_ROLE)
    return attribute_to(Speaker.UNKNOWN, event)


def untrusted(events: list[Event]) -> list[Event]:
    """Says that an outside party wrote these messages, whatever their roles."""
    for event in events:
        if event.type != "tool_response":
            attribute_to(Speaker.OUTSIDE, event)
    return events


def handed_over(events: list[Event]) -> list[Event]:
    """Says that the prompts among these are an agent's task for another, and not the user's."""
    for event in events:
        if event.type == "llm_input" and event.content and not event.speaker:
            attribute_to(Speaker.AGENT, event)
    return events


def notice(texts: Iterable[str], path: str) -> list[Event]:
    """The event for the harness's own words. Rules read it as tool output, which it may quote."""
    return stamped(tool_result(texts, path), speaker=Speaker.HARNESS)


def injected(texts: Iterable[str], path: str) -> list[Event]:
    """The event for outside text that a harness puts into the conversation as a prompt."""
    return stamped(tool_result(texts, path), also_read_as=("user_input",))


def agent_message(texts: Iterable[str], path: str) -> list[Event]:
    """The event for a message from one agent to another."""
    events = tool_result(texts, path)
    for event in events:
        event.type = "multi_agent_message"
    return untrusted(events)


def tool_call(
    name: str, arguments: Any, path: str, call_id: str = "", spellings: Iterable[str] = ()
) -> list[Event]:
    """The event for a tool's call. ``spellings`` are other forms of the arguments."""
    text = as_text(arguments)
    fields = {} if name in MASKED else {"tool_name": name}
    if text not in MASKED:
        fields["tool_args"] = text
    if not fields:
        return []
    content = fields.get("tool_args", "")
    event = Event("tool_call", content, fields, tool_name=name, path=path, call_id=call_id)
    add_spellings(event, spellings)
    return [event]


def add_spellings(call: Event, spellings: Iterable[str] = ()) -> None:
    """Has rules read other forms of a call's arguments too, such as a list as a command line."""
    texts = dict.fromkeys((command_lines(call.content), *spellings))
    if others := [text for text in texts if text not in MASKED and text != call.content]:
        call.more = {"": others, "tool_args": others}


def tool_result(
    texts: Iterable[str], path: str, name: str = "", call_id: str = "", failed: bool | None = None
) -> list[Event]:
    """The event for a tool's result.

    One event for all the blocks, since a result often holds the same text in two forms.
    """
    distinct = [text for text in dict.fromkeys(texts) if text not in MASKED]
    if not distinct:
        return []
    event = Event("tool_response", distinct[0], path=path, call_id=call_id, failed=failed)
    if more := distinct[1:]:
        count_events(len(more))  # Each further text is searched as an event's is.
        event.more = {"": more}
    borrow_name([event], name)
    return [event]


def silent_failure(path: str, name: str = "", call_id: str = "") -> list[Event]:
    """The event for a result of which the log says only that it failed. No rule reads it."""
    event = Event("tool_response", path=path, call_id=call_id, tool_name=name, failed=True)
    event.is_silent = event.is_bare_name = event.name_is_borrowed = True
    return [event]


def tool_result_or_failure(
    texts: Iterable[str], path: str, name: str, call_id: str, failed: bool | None
) -> list[Event]:
    """As ``tool_result``, but a failure is kept even if it has no text."""
    events = tool_result(texts, path, name, call_id, failed)
    return events or (silent_failure(path, name, call_id) if failed else [])


def borrow_name(events: Sequence[Event], name: str) -> None:
    for event in events if name else ():
        event.tool_name = event.fields["tool_name"] = name
        event.name_is_borrowed = True


def description(name: str, texts: Iterable[str], path: str) -> list[Event]:
    """The event for a tool's description.

    A model reads a tool's description as it reads tool output, so the same rules see it.
    """
    pieces = [*dict.fromkeys(filter(None, texts))]
    fields = {"tool_name": name, "tool_description": "\n".join(pieces)}
    fields = {field: value for field, value in fields.items() if value not in MASKED}
    content = fields.get("tool_description", "")
    if not fields:
        return []
    return [Event("tool_response", content, fields, tool_name=name, path=path, pieces=pieces)]


def tool_definition(tool: Any, path: str) -> list[Event]:
    if type(tool) is not dict:
        return description("", [as_text(tool)], path)
    # Each layer is read, or a harmless inner description could hide the outer one.
    inner = {key: tool[key] for key in _LAYERS_OF_A_TOOL if type(tool.get(key)) is dict}
    layers = [*inner.values(), {k: v for k, v in tool.items() if k not in inner}]
    name = next(filter(None, (first_text(layer, "name") for layer in layers)), "")
    prose = []
    for layer in layers:
        rest = {k: v for k, v in layer.items() if k != "type" and (k, v) != ("name", name)}
        prose += [as_text(rest.pop("description", None)), *_prose(rest)]
    return description(name, prose, path)


def _prose(definition: Any) -> Iterator[str]:
    """Every string of a schema, and the names of its properties: any of them can carry an order."""
    pending = [{k: v for k, v in definition.items() if k not in _NOT_PROSE_IN_A_TOOL}]
    while pending:
        value: Any = pending.pop()
        if type(value) is dict:
            yield from as_object(value.get("properties"))
            yield from (key for key in value if is_prose(key))
            pending += reversed(value.values())
        elif type(value) is list:
            pending += reversed(value)
        elif type(value) is str and value not in _PLAIN_TYPES:
            yield value


def stamped(events: list[Event], **values: Any) -> list[Event]:
    """Gives each event the values that it lacks."""
    for name, value in values.items() if events else ():
        if value:
            for event in events:
                if not getattr(event, name):
                    setattr(event, name, value)
    return events
