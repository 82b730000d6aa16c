"""Reads the strings beside a record's conversation, where their place tells who wrote them."""

from collections.abc import Mapping
from typing import Any

from agentweir.events import parts
from agentweir.events.model import Event, Speaker
from agentweir.events.sweep import with_unread


def with_bookkeeping(
    record: Any, events: list[Event], speakers: Mapping[str, Speaker], session_id: str
) -> list[Event]:
    """A record's events, and then one for each string that they lack.

    ``speakers`` is keyed by the start of a JSON Pointer. A string elsewhere is a guess.
    """
    if not (unread := with_unread(record, events)[len(events) :]):
        return events
    return events + [event for guess in unread for event in _spoken(guess, speakers, session_id)]


def _spoken(guess: Event, speakers: Mapping[str, Speaker], session_id: str) -> list[Event]:
    text, path = guess.content, guess.path
    match next((speakers[start] for start in speakers if path.startswith(start)), None):
        case Speaker.HARNESS:
            events = parts.notice([text], path)
        case Speaker.OUTSIDE:
            events = parts.tool_result([text], path)
        case Speaker.AGENT:
            events = parts.reasoning([text], path)
        case Speaker.OPERATOR:
            events = parts.said("system", text, path)
        case _:
            return [guess]
    # Such a text comes again and again. With the anchor of a guess, it is one event in its session.
    return parts.stamped(events, anchor="guessed" if session_id else "", time=guess.time)
