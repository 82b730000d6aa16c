"""Caps the alerts of one record."""

from agentweir.detect.hits import Hit
from agentweir.events.model import Event


class AlertCap:
    """Admits hits up to the cap, and past it those that tell of something new.

    New is the first hit of a rule in a session, so that a flood in one session or of one rule
    hides no other. Past twice the cap, only the first hit of a rule is.
    """

    def __init__(self, most: int) -> None:
        self.excess = 0
        self._most = most
        self._admitted = 0
        self._seen: set[tuple[str, bool, str | None]] = set()

    def admit(self, hits: list[Hit], event: Event) -> list[Hit]:
        admitted = []
        for hit in hits:
            anywhere = hit.rule.id, hit.undecided, None
            here = hit.rule.id, hit.undecided, event.session_id
            news = here if self._admitted < 2 * self._most else anywhere
            if self._admitted < self._most or news not in self._seen:
                self._seen.update((anywhere, here))
                self._admitted += 1
                admitted.append(hit)
        self.excess += len(hits) - len(admitted)
        return admitted

    @property
    def explanation(self) -> str:
        return (
            f"more than {self._most:,} alerts (max_record_alerts), "
            f"so {self.excess:,} further hits were left out"
        )
