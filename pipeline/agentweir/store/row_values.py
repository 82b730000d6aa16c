"""Turns the values that any query can return into JSON, or into the cells of a table."""

from datetime import datetime

import orjson

from agentweir.store.connection import Row


def as_json_line(row: Row) -> bytes:
    return orjson.dumps(_json_value(row), default=str, option=orjson.OPT_UTC_Z) + b"\n"


def as_cells(row: Row) -> list[object]:
    """The row's values for people to read, with times to the second."""
    return [
        f"{value:%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else _decoded(value)
        for value in row.values()
    ]


def _json_value(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return orjson.Fragment(str(value))
    return _decoded(value)


def _decoded(value: object) -> object:
    """The text of a FixedString, which the driver gives as bytes. Any other value as it is."""
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value
