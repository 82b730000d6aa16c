"""The decoded strings of a text that is JSON, in which ``\\n`` is a line break again."""

from __future__ import annotations

import re

from agentweir.base.text import utf8
from agentweir.patterns import _native

MAX_LAYERS = 16

_OPENING = re.compile(r'\s*+(?:\[\s*+)*+(?:\{\s*+)?"|\s*+\[[\s\[]*+(?:[{\d-]|true|false|null)')


def decoded_strings(text: str, layers: int = MAX_LAYERS) -> list[str]:
    """Decodes the strings of a JSON text, and of JSON within those. Other text gives none.

    Reading strings rather than parsing also covers JSON that was cut short, repeats a key or nests
    without end.
    """
    if '"' not in text or not _OPENING.match(text) or text[0] == '"' != text.rstrip()[-1]:
        return []
    strings = _native.json_strings(utf8(text))
    if layers and "\\" in text:
        for string in [string for string in strings if '"' in string]:
            strings += decoded_strings(string, layers - 1)
    return strings
