"""Waits between attempts at something that must succeed in the end."""

from __future__ import annotations

import random
from collections.abc import Iterator

_FIRST_SECONDS = 0.2
_LONGEST_SECONDS = 10.0


def backoff_delays() -> Iterator[float]:
    """Never ends. Jitter keeps workers from returning to a recovering server all at once."""
    ceiling = _FIRST_SECONDS
    while True:
        yield random.uniform(ceiling / 2, ceiling)
        ceiling = min(ceiling * 2, _LONGEST_SECONDS)
