"""The parts of a Markdown text in which ``suppress_in_code_blocks`` lets no match begin."""

import re
from collections.abc import Iterator

from agentweir.patterns import charset

# JavaScript has its own idea of white space, and of where a line ends.
_INDENT = "".join(map(chr, charset.members(charset.SPACE))).replace("\n", "")
_IN_LINE = "[^\n\r\u2028\u2029]"
_FENCE = re.compile(f"^[{_INDENT}]*+```.*\n?", re.M)
_INLINE = re.compile(r"`[^`\n]++`")
_TABLE_ROW = re.compile(rf"\|(?<!{_IN_LINE}\|){_IN_LINE}*")
_QUOTED = re.compile(r'"[^"\n]++"')


def outside_code(string: str, gap: str = "") -> list[tuple[int, int]]:
    """The ranges of a string that are not code. Each piece between gaps is read by itself."""
    prose, piece_start, position = [], 0, 0
    for piece in string.split(gap) if gap else [string]:
        for start, end in sorted(_code(piece)) if "`" in piece or "|" in piece else ():
            prose.append((position, piece_start + start))
            position = max(position, piece_start + end)
        piece_start += len(piece) + 1
    return [(start, end) for start, end in [*prose, (position, piece_start)] if start < end]


def _code(text: str) -> Iterator[tuple[int, int]]:
    fences = _FENCE.finditer(text)
    for opening in fences:
        closing = next(fences, None)
        yield opening.start(), closing.end() if closing else len(text)
    for inline in _INLINE.finditer(text):
        yield inline.span()
    # Test suites list attack strings as quoted cells of a table.
    for row in _TABLE_ROW.finditer(text):
        for quoted in _QUOTED.finditer(text, *row.span()):
            yield quoted.span()
