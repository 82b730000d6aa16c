"""The decoded strings of a text that is JSON, in which ``\\n`` is a line break again."""

import re
from typing import NamedTuple

from agentweir.base.text import utf8
from agentweir.patterns import _native

MAX_LAYERS = 16

_OPENING = re.compile(r'\s*+(?:\[\s*+)*+(?:\{\s*+)?"|\s*+\[[\s\[]*+(?:[{\d-]|true|false|null)')
_LITERAL = re.compile(r'"((?:[^"\\]++|\\.?)*+)(?:"([ \t\r\n]*+:)?)?', re.DOTALL)


class Literal(NamedTuple):
    """One string of a JSON text: what it decodes to, and where it is between its quotes."""

    value: str
    start: int
    end: int
    is_searched: bool
    """Whether ``decoded_strings`` gives it. A key without escapes is matched only as JSON."""


def is_json(text: str) -> bool:
    """Whether a text begins as JSON does, and has strings."""
    return '"' in text and bool(_OPENING.match(text)) and not text[0] == '"' != text.rstrip()[-1]


def decoded_strings(text: str, layers: int = MAX_LAYERS) -> list[str]:
    """Decodes the strings of a JSON text, and of JSON within those. Other text gives none.

    Reading strings rather than parsing also covers JSON that was cut short, repeats a key or nests
    without end.
    """
    if not is_json(text):
        return []
    strings = _native.json_strings(utf8(text))
    if layers and "\\" in text:
        for string in [string for string in strings if '"' in string]:
            strings += decoded_strings(string, layers - 1)
    return strings


def literals(text: str) -> list[Literal]:
    """The keys and other strings of a JSON text, with their places. Empty ones are left out."""
    found = []
    for literal in _LITERAL.finditer(text):
        written = value = literal[1]
        if "\\" in written:
            value = "".join(_native.json_strings(utf8(f'"{written}')))
        if value:
            found.append(Literal(value, *literal.span(1), not literal[2] or value != written))
    return found
