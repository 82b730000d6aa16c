"""A pattern, as rules hand it to the engine."""

from typing import NamedTuple


class Pattern(NamedTuple):
    """A JavaScript regex. ``contains``, ``exact`` and ``starts_with`` are written as one too."""

    source: str
    caseless: bool = True
