"""The record that stands for a hook: its payload, wrapped as the tap wraps a message."""

import socket
from typing import NamedTuple

from agentweir.base.json_bytes import json_bytes
from agentweir.base.text import well_formed

ROOM_FOR_LABELS = 8 << 10
"""More than the wrapper adds to a payload."""


class HookLabels(NamedTuple):
    record_id: str
    timestamp: float
    session_id: str
    agent_id: str
    user_id: str


def hook_record(labels: HookLabels, payload: bytes, note: dict[str, object]) -> bytes:
    """``payload`` must be one JSON value in UTF-8, so that it cannot break out of the wrapper."""
    wrapper = _as_json(labels) | ({"guard": note} if note else {})
    return b"".join([json_bytes(wrapper)[:-1], b',"message":', payload, b"}"])


def loss_record(labels: HookLabels) -> bytes:
    """Tells whoever watches the pipeline that a payload was too large to scan."""
    lost = {"messages": 1, "cause": "too_large", "host": socket.gethostname()}
    return json_bytes(_as_json(labels) | {"direction": "to_guard", "message": None, "lost": lost})


def _as_json(labels: HookLabels) -> dict[str, object]:
    given = ((name, value) for name, value in labels._asdict().items() if value)
    return {name: well_formed(value) if type(value) is str else value for name, value in given}
