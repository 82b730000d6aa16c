"""CSV whose cells stay text, in a spreadsheet and on a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from agentweir.base.text import visible

# Where a semicolon separates cells, a spreadsheet starts one there, whatever the quotes say.
_CELL_START = re.compile(r"(?:^|(?<=;))(?=[^;])")
_BEFORE_A_SIGN = re.compile(r'[\s"]*')


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yields each row as a line, with its ending. Numbers stay bare, and lists are joined."""
    for row in rows:
        yield ",".join(map(_cell, row)) + "\r\n"


def offset_in_cell(text: str, offset: int) -> int:
    """Where the character at an offset of a text stands in its cell, once that has been read."""
    starts = (start for start in _CELL_START.finditer(text) if start.start() < offset)
    return len(visible(text[:offset])) + sum(len(_apostrophe(start)) for start in starts)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value)
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    quoted = visible(_CELL_START.sub(_apostrophe, text)).replace('"', '""')
    return f'"{quoted}"'


def _apostrophe(start: re.Match[str]) -> str:
    """An apostrophe if the cell would start a formula, so that a spreadsheet shows the text."""
    blanks = _BEFORE_A_SIGN.match(start.string, start.end())
    first = blanks.end() if blanks else start.end()
    sign = unicodedata.normalize("NFKC", start.string[first : first + 1])
    return "'" if sign.startswith(("=", "+", "-", "@")) else ""
