"""Reads HTTP's Retry-After header."""

from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

_LONGEST_RETRY_AFTER = 3_600


def seconds_to_wait(retry_after: str, now: float) -> float:
    """Reads a Retry-After header, which holds seconds or a date."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            seconds = int(retry_after)
        elif date := parsedate_tz(retry_after):
            seconds = mktime_tz(date) - now
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)
