"""An incident, and the changes that people make to it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from agentweir.alerts.model import Alert
from agentweir.alerts.ties import PROVENANCE
from agentweir.base.errors import AgentweirError
from agentweir.rules.model import SEVERITIES

IncidentStage = Literal["attempted", "followed"]
CallOutcome = Literal["unknown", "refused", "succeeded", "blocked"]
IncidentStatus = Literal["open", "acknowledged", "closed"]

STAGES: tuple[IncidentStage, ...] = get_args(IncidentStage)
OUTCOMES: tuple[CallOutcome, ...] = get_args(CallOutcome)
STATUSES: tuple[IncidentStatus, ...] = get_args(IncidentStatus)
VERDICTS = ("true_positive", "false_positive", "benign")

LONGEST_NOTE = 10_000
LONGEST_AUTHOR = 200
NEW_EVIDENCE = "new evidence came"
"""Why an incident was reopened, if nothing about it got worse."""


class Gravity(NamedTuple):
    """How bad an incident is, at one moment."""

    severity: str
    stage: IncidentStage
    outcome: CallOutcome

    def worse_than(self, seen: Gravity) -> list[str]:
        """What has got worse, in words. Of the outcomes, only a success is."""
        reasons = []
        if SEVERITIES.index(self.severity) > SEVERITIES.index(seen.severity):
            reasons.append(f"the severity rose to {self.severity}")
        if self.stage == "followed" != seen.stage:
            reasons.append("the agent followed the text")
        if self.outcome == "succeeded" != seen.outcome:
            reasons.append("the call succeeded")
        return reasons


def stage_of(alert: Alert) -> IncidentStage:
    """The stage that an alert shows. The column ``hits.is_followed`` has the same test."""
    return "followed" if alert.method == PROVENANCE and not alert.is_lower_grade else "attempted"


@dataclass(frozen=True, slots=True, kw_only=True)
class Incident:
    """A row of the view ``incidents``. Its fields are the JSON keys and the SQL columns."""

    incident_id: str
    session_id: str
    agent_id: str
    stage: IncidentStage
    outcome: CallOutcome
    severity: str
    status: IncidentStatus
    verdict: str
    """Empty unless the incident is closed."""
    alert_ids: tuple[str, ...]
    title: str
    """That of its gravest alert."""
    alert_count: int
    rule_ids: tuple[str, ...]
    user_id: str
    server: str
    trace_id: str
    started_at: datetime
    """With ``ended_at``, the times of the first and the last event that alerted."""
    ended_at: datetime
    first_detected_at: datetime
    last_detected_at: datetime
    reopened: bool
    """It is open because of new evidence, after someone acknowledged or closed it."""
    note: str
    """The latest one."""
    changed_by: str
    changed_at: datetime | None
    revision: int
    """It rises whenever someone changes the status."""

    @property
    def gravity(self) -> Gravity:
        return Gravity(self.severity, self.stage, self.outcome)


class Version(NamedTuple):
    """An incident's revision, and a checksum for each set of hashes of its ``IncidentState``."""

    revision: int
    alerts: int
    contents: int
    followed: int

    def __str__(self) -> str:
        return ".".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Version:
        """Undoes ``str``."""
        try:
            return cls._make(map(int, text.split(".")))
        except (TypeError, ValueError):
            raise AgentweirError("the version that was seen cannot be read") from None


class IncidentState(NamedTuple):
    """An incident at one moment, with a hash for each of its alerts and each call's success."""

    incident: Incident
    alert_hashes: frozenset[int]
    content_hashes: frozenset[int]
    """Here a mere repeat of an alert has the same hash as that alert."""
    followed_hashes: frozenset[int]
    """The content hashes of what shows the agent obeying."""

    @property
    def version(self) -> Version:
        sets = self.alert_hashes, self.content_hashes, self.followed_hashes
        return Version(self.incident.revision, *(sum(hashes) % (1 << 64) for hashes in sets))


@dataclass(frozen=True, slots=True, kw_only=True)
class StatusChange:
    """What a person does to an incident. It raises an AgentweirError if it makes no sense."""

    author: str
    status: IncidentStatus | None = None
    """None adds a note, and leaves the status and the verdict as they are."""
    verdict: str = ""
    note: str = ""
    seen: Gravity | None = None
    version: Version | None = None
    """With ``seen``, what the person was shown. None stands for the incident as it is now."""

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise AgentweirError(problem)

    def _problem(self) -> str:
        if problem := problem_with(self.author, self.note):
            return problem
        if self.status is None and not self.note.strip():
            return "the note is empty"
        if self.status not in (None, *STATUSES):
            return f"the status must be one of {', '.join(STATUSES)}"
        if self.status == "closed" and self.verdict not in VERDICTS:
            return f"closing an incident needs a verdict: {', '.join(VERDICTS)}"
        if self.status != "closed" and self.verdict:
            return "only a closed incident has a verdict"
        known = (SEVERITIES, STAGES, OUTCOMES)
        if self.seen and any(v not in values for v, values in zip(self.seen, known, strict=True)):
            return "the severity, stage or outcome that was seen is not a known one"
        return ""


def problem_with(author: str, note: str) -> str:
    """Why these cannot go into an incident's history. Empty if they can."""
    if not author.strip() or len(author) > LONGEST_AUTHOR:
        return f"a change needs an author, of at most {LONGEST_AUTHOR} characters"
    if len(note) > LONGEST_NOTE:
        return f"the note is longer than {LONGEST_NOTE:,} characters"
    return ""
