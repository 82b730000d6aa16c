"""Finds where two texts differ, word by word. difflib takes cubic time on words that repeat."""

from collections.abc import Iterator, Sequence
from itertools import pairwise


def word_changes(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Each run of words that was removed, with the run in its place. Each costs linear time."""
    old = new = 0
    while True:
        while old < len(before) and new < len(after) and before[old] == after[new]:
            old, new = old + 1, new + 1
        if old == len(before) and new == len(after):
            return
        removed, added = _to_next_agreement(before[old:], after[new:])
        yield slice(old, old + removed), slice(new, new + added)
        old, new = old + removed, new + added


def _to_next_agreement(before: Sequence[str], after: Sequence[str]) -> tuple[int, int]:
    """The fewest words to skip in each text until two words in a row agree, or both texts end."""
    ends = ("", "")
    places: dict[tuple[str, str], int] = {}
    for place, pair in enumerate(pairwise([*after, *ends])):
        places.setdefault(pair, place)
    pairs = enumerate(pairwise([*before, *ends]))
    return min(((place, places[pair]) for place, pair in pairs if pair in places), key=sum)
