"""Parses a record's JSON within limits, and gives values the text form that rules read."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from agentweir.events import _native
from agentweir.events.limits import MAX_RECORD_VALUES, CrowdedRecordError, too_many_values
from agentweir.events.model import MAX_DEPTH

_NOT_IN_A_TOKEN = re.compile(r"[^!-~]")

MOST_LAYERS = 4
"""Of JSON within JSON, that readers look into. Matching goes deeper."""

_COUNTED_AT_ONCE = 1 << 18
_LONGEST_PATH = 500


class BrokenRecordError(Exception):
    """A record cannot be read. The message says why, and quotes none of the record."""


def parse_json(data: bytes, max_depth: int, max_values: int = sys.maxsize) -> Any:
    if len(data) > max_values and _has_more_values(data, max_values):
        raise too_many_values(max_values)
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError:
        value = _parse_leniently(data, max_depth)
    if len(data) > 2 * max_depth and _native.is_deeper(value, max_depth):
        raise too_deep(max_depth)
    return value


def _has_more_values(data: bytes, most: int) -> bool:
    """Whether parsing would make more: about one for each comma and opening bracket."""
    if sum(data.count(mark) for mark in (b",", b"[", b"{") if mark in data) <= most:
        return False
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    values, in_string = 0, 0
    for start in range(0, len(unescaped), _COUNTED_AT_ONCE):
        stretches = unescaped[start : start + _COUNTED_AT_ONCE].split(b'"')
        values += sum(map(b"".join(stretches[in_string::2]).count, (b",", b"[", b"{")))
        in_string = (in_string + len(stretches) - 1) % 2
    return values > most


def too_deep(max_depth: int) -> BrokenRecordError:
    return BrokenRecordError(f"nested deeper than the limit of {max_depth} levels (max_depth)")


def _parse_leniently(data: bytes, max_depth: int) -> Any:
    """Takes what orjson refuses: a BOM, UTF-16, invalid UTF-8, lone surrogates, NaN, raw tabs."""
    try:
        return json.loads(decoded(data), strict=False, parse_int=_integer)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise BrokenRecordError(f"not valid JSON: {cause} at character {error.pos + 1}") from None
    except RecursionError:
        raise too_deep(max_depth) from None


def decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def _integer(digits: str) -> int | str:
    """Reads a JSON integer of any length.

    Python refuses to convert thousands of digits.
    """
    return int(digits) if len(digits) < 100 else digits


def as_text(value: Any) -> str:
    """A string as it is, nothing for null, and anything else as compact JSON."""
    if type(value) is str:
        return value
    if value is None:
        return ""
    try:
        return orjson.dumps(value).decode()
    except TypeError:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def as_object(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {}


def without(holder: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in holder.items() if key not in keys}


def items_of(value: Any, path: str = "") -> Iterable[tuple[str, Any]]:
    """Each item of a list with its JSON Pointer. A lone value counts as a list of one."""
    if type(value) is list:
        if len(value) == 1:
            return [(f"{path}/0", value[0])]
        return ((f"{path}/{index}", item) for index, item in enumerate(value))
    return [] if value is None else [(path, value)]


def first_text(holder: dict[str, Any], *keys: str) -> str:
    for key in keys:
        if key in holder and (text := as_text(holder[key])):
            return text
    return ""


def first_value(holder: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if key in holder and holder[key] is not None:
            return holder[key]
    return None


def lower_case(value: Any) -> str:
    return value.strip().lower() if type(value) is str else ""


def is_prose(text: str) -> bool:
    """Tells words from an id, a URL or encoded data, which are ASCII without spaces."""
    return bool(_NOT_IN_A_TOKEN.search(text))


def values_in(value: Any) -> list[Any]:
    """Every string, number and truth value within a value, in their order."""
    found, pending = [], [value]
    while pending:
        value = pending.pop()
        if type(value) is dict:
            pending += reversed(value.values())
        elif type(value) is list:
            pending += reversed(value)
        elif value is not None:
            found.append(value)
    return found


def prose_in(value: Any) -> list[str]:
    return [text for text in values_in(value) if type(text) is str and is_prose(text)]


def child_path(path: str, key: object) -> str:
    """The JSON Pointer of a key below a path.

    Cut short, since a log's own key can be of any size and each event below it has a copy.
    """
    return f"{path[:_LONGEST_PATH]}/{str(key)[:100].replace('~', '~0').replace('/', '~1')}"


def strings_in(value: Any) -> Iterator[str]:
    """Every string and key within a value, and within the JSON that those hold."""
    pending = [(value, 0)]
    while pending:
        value, layer = pending.pop()
        if type(value) is str:
            yield value
            if layer < MOST_LAYERS and (inner := json_within(value)) is not value:
                pending.append((inner, layer + 1))
        elif type(value) is dict:
            yield from value
            pending += [(child, layer) for child in value.values()]
        elif type(value) is list:
            pending += [(child, layer) for child in value]


def json_within(value: Any) -> Any:
    """As ``embedded``, but the JSON may also be a quoted string."""
    return embedded(value, ("{", "[", '"'))


def embedded(value: Any, openings: tuple[str, ...] = ("{", "[")) -> Any:
    """The JSON within a string. If that is cut short or past a limit, the string as it stands."""
    if type(value) is str and value.lstrip()[:1] in openings:
        try:
            return parse_json(value.encode("utf-8", "replace"), MAX_DEPTH, MAX_RECORD_VALUES)
        except (BrokenRecordError, CrowdedRecordError):
            pass
    return value
