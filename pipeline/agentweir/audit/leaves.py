"""The values of a JSON text, through JSON and base64 within strings, and edits to single ones.

It works on the text and not on parsed values, so that an edit leaves every other byte alone.
"""

import base64
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count

from agentweir.events.json_values import embedded

Steps = tuple[str | int, ...]

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]|[^\s{}\[\],:"]+', re.S)
_BASE64 = re.compile(r"(data:[^,]{0,200};base64,)?([A-Za-z0-9+/]{4,}={0,2})")
_BASE64_KEYS = ("blob", "data", "file_data")
_MOST_LAYERS = 8


@dataclass(frozen=True, slots=True)
class Leaf:
    """One string, number or boolean of a JSON text, and the path to it."""

    path: Steps
    text: str
    is_string: bool
    layer: int
    """How many strings it is within."""

    @property
    def key(self) -> str:
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")


def leaves_of(document: str) -> list[Leaf]:
    """Every value of a valid JSON text, but for nulls."""
    found: list[Leaf] = []

    def collect(leaf: Leaf) -> str:
        found.append(leaf)
        return leaf.text

    _walk(document, (), 0, collect)
    return found


def edited(document: str, edits: Mapping[int, str]) -> str:
    """The document with new texts for some leaves, which are counted as in ``leaves_of``."""
    numbers = count()
    return _walk(document, (), 0, lambda leaf: edits.get(next(numbers), leaf.text))


def dotted(path: Steps) -> str:
    """A path as people write it, such as ``fields.notes[0]``."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:100]}" for step in path)
    return "".join(steps).removeprefix(".")


def _walk(document: str, root: Steps, layer: int, visit: Callable[[Leaf], str]) -> str:
    path: list[str | int] = []
    pieces, done, wants_key = [], 0, False
    for token in _TOKEN.finditer(document):
        raw = new = token[0]
        if raw in ("{", "["):
            wants_key = raw == "{"
            path.append("" if wants_key else 0)
        elif raw in ("}", "]"):
            path.pop()
            wants_key = False
        elif raw == ",":
            if isinstance(path[-1], int):
                path[-1] += 1
            else:
                wants_key = True
        elif raw[0] == '"':
            text = json.loads(raw, strict=False) if "\\" in raw else raw[1:-1]
            if wants_key:
                path[-1], wants_key = text, False
            elif (changed := _string(text, (*root, *path), layer, visit)) != text:
                new = json.dumps(changed, ensure_ascii=raw.isascii())
        elif raw != "null":
            new = visit(Leaf((*root, *path), raw, False, layer))
        if new != raw:
            pieces += [document[done : token.start()], new]
            done = token.end()
    return "".join(pieces) + document[done:]


def _string(text: str, path: Steps, layer: int, visit: Callable[[Leaf], str]) -> str:
    if layer < _MOST_LAYERS:
        if embedded(text) is not text:
            return _walk(text, path, layer + 1, visit)
        if path and path[-1] in _BASE64_KEYS and (blob := _BASE64.fullmatch(text)):
            plain = _from_base64(blob[2])
            if " " in plain or (plain and path[-1] != "data"):
                new = _string(plain, (*path, "base64"), layer + 1, visit)
                encoded = base64.b64encode(new.encode(errors="replace")).decode()
                return text if new == plain else (blob[1] or "") + encoded
    return visit(Leaf(path, text, True, layer))


def _from_base64(blob: str) -> str:
    try:
        return base64.b64decode(blob).decode()
    except ValueError:
        return ""
