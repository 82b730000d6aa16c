"""Cuts a record that is too crowded to parse into texts that can be matched one at a time."""

import re
from collections.abc import Iterator

_STRETCH = 1 << 20
_OVERLAP = 16 << 10
_BACKSLASHES = re.compile(r"(?:\\++.?)?", re.DOTALL)


def stretches_of(text: str) -> Iterator[str]:
    """Overlapping parts of a text. Each later one opens as JSON, so its escapes are decoded."""
    start, opening, in_string = 0, "", False
    while start < len(text):
        end = _not_within_an_escape(text, start + _STRETCH)
        yield opening + text[start : end + _OVERLAP]
        quotes = text[start:end].replace("\\\\", "").replace('\\"', "").count('"')
        in_string ^= quotes % 2 == 1
        start, opening = end, '["' if in_string else '["",'


def _not_within_an_escape(text: str, position: int) -> int:
    run = _BACKSLASHES.match(text, position - 1)
    return max(position, run.end() if run else 0)
