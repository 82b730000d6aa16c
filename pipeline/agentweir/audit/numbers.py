"""Reads numbers as different countries write them, such as ``1.834,25`` and ``1'834.25``."""

import re
from collections.abc import Iterator

_SPACES = " \xa0\u2007\u2008\u2009\u200a\u202f"
_APOSTROPHES = "'\u2019\u02bc"
_GROUP_MARKS = _SPACES + _APOSTROPHES
# `1.834` and `1,834` are left alone: each could be either of two numbers.
_WRITTEN = re.compile(
    rf"(?<![A-Za-z\d_])(?<!\d[.,:{_APOSTROPHES}])(?:"
    rf"(?P<grouped>[1-9]\d{{0,2}}(?:[{_GROUP_MARKS}]\d{{3}}){{1,9}}+(?=[.,]\d)"
    rf"|[1-9]\d{{0,2}}(?:[{_GROUP_MARKS[1:]}]\d{{3}}){{1,9}}+"
    # With plain spaces and no fraction, more digits on either side make it a row of numbers.
    r"|(?<!\d )[1-9]\d{0,2}(?: \d{3}){1,9}+(?! \d)"
    r"|[1-9]\d{0,2}(?:\.\d{3}){1,9}+(?=,\d)|[1-9]\d{0,2}(?:\.\d{3}){2,9}+(?!\.\d)"
    r"|[1-9]\d?(?:,\d\d){1,9},\d{3}(?!,\d))(?:[.,](?P<fraction>\d++))?"
    # A bare decimal comma must not be part of a row of values, or of a pair in brackets.
    r"|(?<!,)(?![1-9]\d{0,2},\d{3}(?!\d))(?!(?<=[(\[{])\d++,\d++[)\]}])"
    r"(?P<whole>0|[1-9]\d*+),(?P<decimals>\d++)(?!,\S)"
    rf")(?!\d|[.,{_APOSTROPHES}]\d)",
    re.ASCII,
)
_ADDRESS = re.compile(r"(?:[12]?\d\d?)(?:\.(?:[01]\d\d|2[0-4]\d|25[0-5])){3}")


def plain_numbers(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each such number in a text, and the number written as ``1834.25``."""
    for found in _WRITTEN.finditer(text):
        if not _ADDRESS.fullmatch(found[0]):
            whole = found["whole"] or re.sub(r"\D", "", found["grouped"])
            fraction = found["fraction"] or found["decimals"]
            yield found.start(), found.end(), f"{whole}.{fraction}" if fraction else whole
