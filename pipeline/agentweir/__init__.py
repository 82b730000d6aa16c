"""A streaming security pipeline over AI-agent and MCP logs. Only these names are public."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agentweir.base.errors import AgentweirError

if TYPE_CHECKING:
    from agentweir.alerts.model import Alert
    from agentweir.alerts.references import Encoded, ReferenceCodec
    from agentweir.api import Detector
    from agentweir.enforcement.decision import Decision
    from agentweir.enforcement.session import Session

__all__ = [
    "AgentweirError",
    "Alert",
    "Decision",
    "Detector",
    "Encoded",
    "ReferenceCodec",
    "Session",
]

_MODULES = {
    "Alert": "alerts.model",
    "Decision": "enforcement.decision",
    "Detector": "api",
    "Encoded": "alerts.references",
    "ReferenceCodec": "alerts.references",
    "Session": "enforcement.session",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command that matches nothing starts quickly.
    if name not in _MODULES:
        raise AttributeError(f"module 'agentweir' has no attribute {name!r}")
    return getattr(import_module(f"agentweir.{_MODULES[name]}"), name)
