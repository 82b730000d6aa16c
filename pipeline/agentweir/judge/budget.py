"""Limits the judge's calls in each hour."""

from collections import Counter
from collections.abc import Mapping

from agentweir.detect.candidates.model import Candidate

_HOURS_KEPT = 24 * 31
_SESSIONS_TO_FILL = 10


class CallBudget:
    """Counts a call under the hour in which its candidate was found.

    So a backlog does not use up the budget of the hour in which it is worked off. The second half
    of each hour's budget is kept from samples, and from a session that has had a tenth already.
    """

    def __init__(self, calls_an_hour: int) -> None:
        self._most = calls_an_hour
        self._spent: Counter[int] = Counter()
        self._by_session: dict[int, Counter[str]] = {}

    def resume(self, calls_by_hour: Mapping[int, int]) -> None:
        """Goes on from what others have spent. Hours count from 1970."""
        self._spent |= Counter(calls_by_hour)

    def admits(self, candidate: Candidate, calls: int) -> bool:
        hour, session = _hour_of(candidate), candidate.alert.session_id
        own = self._by_session.get(hour, Counter())[session] if session else 0
        gives_way = candidate.kind == "sample" or own * _SESSIONS_TO_FILL >= self._most
        return self._spent[hour] + calls <= (self._most / 2 if gives_way else self._most)

    def spend(self, candidate: Candidate, calls: int) -> None:
        """A negative number gives calls back."""
        hour = _hour_of(candidate)
        self._spent[hour] += calls
        self._by_session.setdefault(hour, Counter())[candidate.alert.session_id] += calls
        if len(self._by_session) > 2:
            del self._by_session[min(self._by_session.keys() - {hour})]
        if len(self._spent) > _HOURS_KEPT:
            del self._spent[min(self._spent.keys() - {hour})]


def _hour_of(candidate: Candidate) -> int:
    return int(candidate.alert.detected_at.timestamp()) // 3600
