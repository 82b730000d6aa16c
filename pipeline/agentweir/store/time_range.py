"""A range of time, and the SQL that tests a column against it."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple


class TimeRange(NamedTuple):
    """Both ends are included."""

    since: datetime
    until: datetime

    @classmethod
    def without_end(cls, since: datetime, end: datetime) -> TimeRange:
        """The range that stops just before ``end``. The store's times are whole microseconds."""
        return cls(since, end - timedelta(microseconds=1))


def within(column: str) -> str:
    """SQL that is true if the column lies between the parameters ``since`` and ``until``."""
    return f"{column} BETWEEN {{since:DateTime64(6, 'UTC')}} AND {{until:DateTime64(6, 'UTC')}}"


def slot_of(column: str) -> str:
    """SQL for how many times the parameter ``step``, in seconds, fits between 1970 and a column."""
    return f"intDiv(toUnixTimestamp({column}), {{step:UInt32}})"


class SlotCount(NamedTuple):
    """The total of one series, such as a severity, in one step of time."""

    slot: int
    """The number of the step, counted from 1970."""
    series: str
    total: int
