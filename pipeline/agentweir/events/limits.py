"""Caps what one record may hold, since its size alone does not bound the memory that it takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_RECORD_EVENTS = 100_000
MAX_RECORD_VALUES = 1_500_000


class CrowdedRecordError(Exception):
    """A record holds too much to be read part by part. The message says what."""


class _Allowance:
    def __init__(self, events: int) -> None:
        self.left = self.events = events


# Events are made deep inside every reader, and a count after the reading would come too late.
_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def at_most(events: int) -> Iterator[None]:
    """Within it, ``count_events`` raises CrowdedRecordError past this many."""
    token = _allowance.set(_Allowance(events))
    try:
        yield
    finally:
        _allowance.reset(token)


def count_events(number: int) -> None:
    if allowance := _allowance.get():
        allowance.left -= number
        if allowance.left < 0:
            raise CrowdedRecordError(f"more than {allowance.events:,} events (max_record_events)")


def check_room(events: int) -> None:
    """Raises CrowdedRecordError now, if this many further events would."""
    count_events(events)
    count_events(-events)


def most_values(max_events: int) -> int:
    """The values that a record may hold. Raising the cap on events raises this one too."""
    return max(MAX_RECORD_VALUES, MAX_RECORD_VALUES * max_events // MAX_RECORD_EVENTS)


def too_many_values(max_values: int) -> CrowdedRecordError:
    return CrowdedRecordError(f"more than {max_values:,} values (max_record_events)")
