"""Drops the hits that a run has reported already, as when a conversation is sent again."""

from __future__ import annotations

from agentweir.alerts.model import Alert

_REMEMBERED_IDS = 250_000


class RepeatFilter:
    def __init__(self) -> None:
        # Two generations, so that memory is flat and the latest ids are never forgotten.
        self._seen: set[str] = set()
        self._seen_earlier: set[str] = set()

    def is_new(self, hit: Alert) -> bool:
        key = hit.alert_id + hit.status
        is_new = key not in self._seen and key not in self._seen_earlier
        self._seen.add(key)
        if len(self._seen) > _REMEMBERED_IDS:
            self._seen, self._seen_earlier = set(), self._seen
        return is_new
