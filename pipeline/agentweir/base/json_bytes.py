"""JSON for values that are held in large numbers, such as the messages of a batch."""

from typing import Any

import orjson


def json_bytes(value: Any, **options: Any) -> bytes:
    """Like ``orjson.dumps``, whose result keeps a buffer of 4 kB however short it is."""
    return bytes(memoryview(orjson.dumps(value, **options)))
