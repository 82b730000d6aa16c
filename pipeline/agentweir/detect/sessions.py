"""Which session provenance puts an event in, and how many calls and results have none."""

from collections.abc import Iterable

from msgspec.structs import replace

from agentweir.events.failures import result_of
from agentweir.events.identity import event_identity
from agentweir.events.model import Event


def session_of(event: Event) -> str:
    """Empty if nothing ties the event to others."""
    return event.session_id or event.trace_id or event.opening


def count_calls_and_results(events: Iterable[Event], source: str) -> tuple[int, int]:
    """How many have a session, and how many have none. Only the first count includes repeats.

    It remembers nothing, so the counts do not depend on batches or processes.
    """
    with_session = without_session = 0
    for event in events:
        if event.is_span or event.is_history:
            continue
        if event.type == "tool_call" or "tool_args" in event.fields or result_of(event):
            if session_of(event):
                with_session += 1
            elif _is_first_report(event, source):
                without_session += 1
    return with_session, without_session


def _is_first_report(event: Event, source: str) -> bool:
    if event.is_fragment:
        return len(event.content) == sum(map(len, event.pieces))
    return not event.same_as or event.same_as == event_identity(replace(event, same_as=b""), source)
