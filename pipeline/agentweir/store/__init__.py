"""ClickHouse, on a server or in the embedded engine. All of agentweir's SQL is in this package.

``Store`` opens it. Pass ``store.reader()`` or ``store.writer()`` to a function of the module for
the subject, such as ``hits``, ``events`` or ``incidents``.
"""

from agentweir.store.alerts import AlertFilter
from agentweir.store.errors import StoreError, StoreUnavailableError
from agentweir.store.store import Store

__all__ = ["AlertFilter", "Store", "StoreError", "StoreUnavailableError"]
