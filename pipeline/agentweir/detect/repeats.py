"""Tells what a run has reported already, as when a conversation is sent again."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from agentweir.alerts.model import Alert

Key = TypeVar("Key", bound=Hashable)

_REMEMBERED_IDS = 250_000


class RecentKeys(Generic[Key]):
    """Remembers at least the last ``size`` keys."""

    def __init__(self, size: int) -> None:
        self._size = size
        # Two generations, so that memory is flat and the latest keys are never forgotten.
        self._seen: set[Key] = set()
        self._seen_earlier: set[Key] = set()

    def is_new(self, key: Key) -> bool:
        is_new = key not in self._seen and key not in self._seen_earlier
        self._seen.add(key)
        if len(self._seen) > self._size:
            self._seen, self._seen_earlier = set(), self._seen
        return is_new


class RepeatFilter:
    def __init__(self) -> None:
        self._recent: RecentKeys[str] = RecentKeys(_REMEMBERED_IDS)

    def is_new(self, hit: Alert) -> bool:
        return self._recent.is_new(hit.alert_id + hit.status)
