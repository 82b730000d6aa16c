"""Times and durations, as logs, rules and people write them."""

import re
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from agentweir.base.errors import AgentweirError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
_LATEST = datetime(2200, 1, 1, tzinfo=UTC)
# Between 1990 and 2200, the four units never overlap.
_UNITS_A_SECOND = 1, 1e3, 1e6, 1e9
_ENDS = [(_LATEST - _EPOCH).total_seconds() * units for units in _UNITS_A_SECOND[:-1]]
_SPELLINGS = str, int, float, datetime
_LONGEST_TIME = 100
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_SHORT = re.compile(r"(\d+(?:\.\d+)?) ?([smhdw])")
_ISO = re.compile(r"p(?:(\d+)w)?(?:(\d+)d)?(?:t(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?)?")


def parse_time(value: object) -> datetime | None:
    """Reads ISO 8601 (UTC if it has no zone) or an epoch in any unit. None if it is neither."""
    if type(value) is str and len(value) > _LONGEST_TIME:
        return None
    return _parsed(value) if isinstance(value, _SPELLINGS) else None


# Several stages want the time of each event.
@lru_cache(maxsize=4096)
def _parsed(value: str | float | datetime) -> datetime | None:
    try:
        if isinstance(value, str):
            text = value.strip().upper().removesuffix(" UTC")
            is_number = ":" not in text and len(text) > 8 and text.replace(".", "", 1).isdigit()
            value = float(text) if is_number else datetime.fromisoformat(text)
        if isinstance(value, datetime):
            moment = value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        else:
            moment = _EPOCH + timedelta(0, value / _UNITS_A_SECOND[bisect_right(_ENDS, value)])
    except (ValueError, OverflowError):
        return None
    return moment if _EARLIEST <= moment < _LATEST else None


def parse_duration(duration: object) -> float:
    """The seconds of a duration such as 5m or PT5M. Raises ValueError for anything else."""
    text = str(duration).strip().lower()
    if short := _SHORT.fullmatch(text):
        return float(short[1]) * _UNITS[short[2]]
    if (iso := _ISO.fullmatch(text)) and any(iso.groups()):
        return sum(float(n or 0) * _UNITS[u] for n, u in zip(iso.groups(), "wdhms", strict=True))
    raise ValueError(f"{duration!r} is no duration such as 5m or PT5M")


def parse_time_or_age(name: str, text: str) -> datetime:
    """A time given as an age, such as 24h, or in ISO 8601. An error begins with ``name``."""
    try:
        try:
            time = datetime.now(UTC) - timedelta(seconds=parse_duration(text))
        except ValueError:
            time = datetime.fromisoformat(text)
        return max(time.replace(tzinfo=time.tzinfo or UTC), _EPOCH).astimezone(UTC)
    except (ValueError, OverflowError):
        raise AgentweirError(
            f"{name}: {text!r} is neither an age such as 24h nor a time such as 2026-05-25T08:00"
        ) from None
