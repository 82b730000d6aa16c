"""Undoes the disguises that are spread through a text, such as HTML entities and line numbers."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import unquote

from agentweir.base.text import utf8
from agentweir.patterns import _native
from agentweir.patterns.text import GAP

INVISIBLE = 1 << 8
"""A sign beside those that the C module finds."""
PART = 1 << 18
"""Substituting holds an object for each match, so a long text is taken in parts of this size."""

# Normalising removes the zero-width and bidirectional marks. These are the rest.
_UNSEEN = [0xAD, 0x34F, 0x61C, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFFA0]
_UNSEEN += [*range(0x2061, 0x2065), *range(0x206A, 0x2070), *range(0xFE00, 0xFE10)]
_UNSEEN += range(0xE0100, 0xE01F0)
# Tag characters are an invisible copy of ASCII.
_SEEN = dict.fromkeys(_UNSEEN, "") | {0xE0000 + c: chr(c) * (31 < c < 127) for c in range(128)}
_EMOJI_STYLE = "\ufe0f"
_INVISIBLE_CHARACTERS = frozenset(map(chr, _SEEN)) - {_EMOJI_STYLE}
_STYLED_LETTER = re.compile(f"{_EMOJI_STYLE}(?<=[a-zA-Z].)")

# A link's or title's own text stays, since a model reads it.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\]8;;|[ -/]*+[0-~])?")
_ESCAPE = re.compile(r"\\{1,4}+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2}))")
_PLUS = re.compile(r"\+(?<=[^\s+]\+)(?=[\w%])")
_LONG_NUMBER = re.compile(r"&#(?=\d{9})0*(\d{1,8}+)\d*+")
_SAFE_CUT = re.compile(rf"[\n%&\x1b{GAP}]|(?<!\\)\\")


def has_invisible(string: str, unusual: frozenset[str]) -> bool:
    if not _INVISIBLE_CHARACTERS.isdisjoint(unusual):
        return True
    return _EMOJI_STYLE in unusual and bool(_STYLED_LETTER.search(string))


def rewritings(string: str, signs: int) -> Iterator[tuple[str, str]]:
    """Undoes each disguise that there is a sign of, and gives its name with the text so far.

    Each of the text's strings must begin with a gap.
    """
    for sign, name, undo in _STEPS:
        if signs & sign and (plainer := "".join(map(undo, _parts(string)))) != string:
            string = plainer
            yield name, string


def _parts(string: str) -> Iterator[str]:
    start = 0
    while cut := _SAFE_CUT.search(string, start + PART):
        yield string[start : cut.start()]
        start = cut.start()
    yield string[start:]


def _without_line_numbers(string: str) -> str:
    return _native.without_line_numbers(utf8(string))


def _without_entities(string: str) -> str:
    # Python refuses to read a number of thousands of digits.
    return html.unescape(_LONG_NUMBER.sub(r"&#\1", string))


_STEPS: tuple[tuple[int, str, Callable[[str], str]], ...] = (
    (_native.LINE_NUMBERS, "line numbers", _without_line_numbers),
    (_native.TERMINAL_CODES, "terminal codes", partial(_TERMINAL_CODE.sub, "")),
    (_native.ESCAPES, "escapes", partial(_ESCAPE.sub, lambda m: chr(int(m[1] or m[2], 16)))),
    (_native.PERCENT, "percent-encoding", lambda string: unquote(_PLUS.sub(" ", string))),
    (_native.ENTITIES, "HTML entities", _without_entities),
    (INVISIBLE, "invisible characters", lambda string: string.translate(_SEEN)),
)
