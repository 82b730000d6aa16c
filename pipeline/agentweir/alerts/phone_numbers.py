"""Finds phone numbers that are written as within their own country, with no country code."""

import re
from collections.abc import Iterator

from agentweir.base.jit import JitPattern, as_ascii

_DATE = r"\d{4}[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-]\d{4}\b"
_DIGITS = JitPattern(
    rf"(?<![\w.,:/#-])(?:(?:{_DATE})(*SKIP)(*FAIL)|0[1-9]\d{{8,9}}+(?![\w/-]|\.\w)"
    r"|(?=(?:[ ./()-]{0,2}+\d){9})\(?\d{1,6}+\)?(?:(?:[ ./-]|(?<=\)))\(?\d{1,9}+\)?){1,5}"
    r"(?![\w:/]|[.,-]\d))"
)
_GROUP = re.compile(r"\d+")
_TRUNK_PREFIX = re.compile(r"0[0-]?[1-9]")
_LENGTHS = range(9, 16)

GROUPINGS = {
    "18", "19", "27", "28", "36", "37", "45", "46", "47", "55", "126", "144", "234", "244", "254",
    "324", "333", "334", "343", "344", "424", "1134", "1224", "1234", "1332", "1334", "2215",
    "2232", "2233", "2244", "2322", "3222", "3322", "12222", "13322", "14222", "15122",
}  # fmt: skip
"""How libphonenumber groups each country's numbers, less any zero in front.

A test holds these to the library, which would take 0.15 s to load.
"""


def national_numbers(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each."""
    for start, end in _DIGITS.spans(as_ascii(text)):
        groups = [*_GROUP.finditer(text, start, end)]
        # Another number may follow.
        while groups and not _is_number(text[start : groups[-1].end()]):
            groups.pop()
        if groups:
            yield start, groups[-1].end()


def _is_number(written: str) -> bool:
    if sum(map(str.isdigit, written)) not in _LENGTHS:
        return False
    # Where numbers begin with a zero, people group them as they like.
    if _TRUNK_PREFIX.match(written.lstrip("(")):
        return True
    # Dots and slashes make IP addresses, decimals and paths.
    return "." not in written and "/" not in written and grouping_of(written) in GROUPINGS


def grouping_of(written: str) -> str:
    """The length of each group of digits, such as "334" for (415) 555-0100."""
    return "".join(str(len(group)) for group in _GROUP.findall(written))
