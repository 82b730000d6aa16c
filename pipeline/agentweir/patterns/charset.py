"""Sets of characters as sorted, inclusive ranges, with JavaScript's classes and case rules."""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from operator import itemgetter

Ranges = tuple[tuple[int, int], ...]

MAX_CODE_POINT = 0x10FFFF
_LAST_CASED = 0x1E943
_LOW, _HIGH = itemgetter(0), itemgetter(1)


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """Sorts ranges, and joins those that touch or overlap."""
    result: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            result[-1] = (result[-1][0], max(high, result[-1][1]))
        else:
            result.append((low, high))
    return tuple(result)


def of(characters: str) -> Ranges:
    return merged((ord(character), ord(character)) for character in characters)


def complement(ranges: Ranges) -> Ranges:
    result, start = [], 0
    for low, high in ranges:
        if low > start:
            result.append((start, low - 1))
        start = high + 1
    if start <= MAX_CODE_POINT:
        result.append((start, MAX_CODE_POINT))
    return tuple(result)


def clipped(ranges: Ranges, first: int, last: int) -> Ranges:
    """The part of a set that lies from ``first`` to ``last``."""
    inside = list(
        ranges[bisect_left(ranges, first, key=_HIGH) : bisect_right(ranges, last, key=_LOW)]
    )
    if inside:
        inside[0] = (max(inside[0][0], first), inside[0][1])
        inside[-1] = (inside[-1][0], min(inside[-1][1], last))
    return tuple(inside)


def size(ranges: Ranges) -> int:
    return sum(high - low + 1 for low, high in ranges)


def members(ranges: Ranges) -> Iterator[int]:
    for low, high in ranges:
        yield from range(low, high + 1)


ANY: Ranges = ((0, MAX_CODE_POINT),)
DIGIT: Ranges = ((0x30, 0x39),)
WORD = merged([*DIGIT, (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)])
LINE_END = of("\n\r\u2028\u2029")
SPACE = merged(
    [(0x09, 0x0D), (0x2000, 0x200A), *of(" \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff")]
)


def canonical(character: str, unicode: bool) -> str:
    """Folds a character's case, as ECMAScript's Canonicalize does."""
    if unicode:
        for folded in (character.casefold(), character.lower()):
            if len(folded) == 1:
                return folded
        return character
    upper = character.upper()
    if len(upper) != 1 or (upper.isascii() and not character.isascii()):
        return character
    return upper


@cache
def case_groups(unicode: bool) -> dict[int, tuple[int, ...]]:
    """For each cased character, all the characters that match it caselessly."""
    groups: defaultdict[int, set[int]] = defaultdict(set)
    for code in range(_LAST_CASED + 1 if unicode else 0x10000):
        target = ord(canonical(chr(code), unicode))
        if target != code:
            groups[target] |= {code, target}
    return {code: tuple(sorted(group)) for group in groups.values() for code in group}


@lru_cache(maxsize=4096)
def caseless(ranges: Ranges, unicode: bool) -> Ranges:
    """Adds to a set the other cases of its characters."""
    if not unicode and (not ranges or ranges[-1][1] < 0x80):
        # The common case needs no table, which keeps start-up short.
        lower = [(low + 32, high + 32) for low, high in clipped(ranges, 0x41, 0x5A)]
        upper = [(low - 32, high - 32) for low, high in clipped(ranges, 0x61, 0x7A)]
        return merged([*ranges, *lower, *upper])
    groups = case_groups(unicode)
    cased = _cased(unicode)
    inside: set[int] = set()
    for low, high in ranges:
        inside.update(cased[bisect_left(cased, low) : bisect_right(cased, high)])
    twins = set[int]().union(*map(groups.__getitem__, inside)) - inside
    return merged([*ranges, *((twin, twin) for twin in twins)]) if twins else ranges


@cache
def _cased(unicode: bool) -> list[int]:
    return sorted(case_groups(unicode))


@cache
def with_property(name: str) -> Ranges:
    """The characters of ``\\p{name}``. Raises ValueError for an unknown property."""
    import regex

    try:
        runs = regex.compile(rf"\p{{{name}}}+")
    except regex.error as error:
        raise ValueError(f"unknown Unicode property {name!r}") from error
    codes = array("I", range(MAX_CODE_POINT + 1))
    everything = codes.tobytes().decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")
    return tuple((run.start(), run.end() - 1) for run in runs.finditer(everything))
