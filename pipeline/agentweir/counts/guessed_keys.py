"""Counts the texts whose role was guessed, by the key that each was found under.

Keys come from the log. So they are cleaned before they are shown, and only so many are told apart.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from agentweir.alerts.evidence import keepable
from agentweir.base.text import visible

MOST_KEYS = 50
LONGEST_KEY = 120
OTHER_KEYS = "(other)"
"""Stands for every key past the limit. No cleaned key has round brackets."""

_PART = re.compile(r"[^./]+")
_NAME = re.compile(r"[\w*@$:\[\]-]{1,48}")


class GuessedKeyCounts:
    """The counts of one log format. The first keys keep their places, so no count ever falls."""

    def __init__(self) -> None:
        self.texts: Counter[str] = Counter()
        """By cleaned key."""

    def add(self, keys: Iterable[str]) -> None:
        """Counts a text for each key, as the log spells it."""
        # Redaction must see past the cut, to know a secret that the cut would halve.
        self.merge(Counter(_cleaned(key[: 4 * LONGEST_KEY]) for key in keys))

    def merge(self, texts: Mapping[str, int]) -> None:
        """Adds counts whose keys are cleaned already."""
        for key, number in texts.items():
            has_room = len(self.texts) - (OTHER_KEYS in self.texts) < MOST_KEYS
            self.texts[key if has_room or key in self.texts else OTHER_KEYS] += number


@lru_cache(maxsize=4096)
def _cleaned(key: str) -> str:
    """The key with only its names: an object can be keyed by addresses, tokens or sentences."""
    redacted = keepable(key, LONGEST_KEY, "redacted")
    return _PART.sub(_cleaned_part, redacted)[:LONGEST_KEY]


def _cleaned_part(found: re.Match[str]) -> str:
    part = found[0]
    if part.isdecimal():
        # The positions in a list would each take a key's place.
        return "N"
    return part if _NAME.fullmatch(part) and visible(part) == part else "?"
