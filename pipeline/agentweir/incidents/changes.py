"""Decides whether a change still applies to what its author saw, and tells the changes so far."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.incidents.model import (
    NEW_EVIDENCE,
    Gravity,
    Incident,
    IncidentState,
    IncidentStatus,
    StatusChange,
    Version,
)

_DOUBLE_CLICK_SECONDS = 60


class StaleChangeError(AgentweirError):
    """The incident is no longer what the author of a change saw."""


class RecordedChange(NamedTuple):
    """A row of the table ``incident_changes``."""

    changed_at: datetime
    author: str
    status: IncidentStatus
    verdict: str
    note: str
    seen: Gravity
    seen_until: datetime
    is_note: bool
    revision: int
    was_reopened: bool
    age_seconds: int
    control: str
    call_key: str


class HistoryEntry(NamedTuple):
    """One change of an incident."""

    changed_at: datetime | None
    """None where evidence opened it again, since that is worked out and not recorded."""
    author: str
    """Empty where evidence opened it again. The note then says why."""
    status: IncidentStatus
    verdict: str
    note: str
    seen: Gravity
    control: str = ""
    """What its author told the guards, if anything. The status then stayed as it was."""
    call_key: str = ""
    """Of the call that was allowed."""


def is_made(change: StatusChange, incident: Incident, recorded: Sequence[RecordedChange]) -> bool:
    """Whether this very change is recorded already, as it is after the first of two clicks."""
    said = change.author.strip(), change.note.strip(), change.status is None
    alike = [one for one in recorded if (one.author, one.note, one.is_note) == said]
    if change.status is None:
        return any(one.age_seconds < _DOUBLE_CLICK_SECONDS for one in alike)
    wanted = change.status, change.verdict
    revisions = [one.revision for one in alike if (one.status, one.verdict) == wanted]
    is_standing = incident.status == change.status and incident.revision in revisions
    return is_standing or (change.version is not None and change.version.revision + 1 in revisions)


def require_current(
    change: StatusChange, state: IncidentState, recorded: Sequence[RecordedChange]
) -> None:
    """Raises if a change of status would apply to anything that its author has not seen."""
    if change.status is None:
        return
    incident, seen = state.incident, change.version
    reasons = [_last_decision(recorded)] if seen and seen.revision != incident.revision else []
    if change.status != "open":
        if worse := change.seen and incident.gravity.worse_than(change.seen):
            reasons += worse
        elif seen and _covered(change, seen) != _covered(change, state.version):
            reasons.append(NEW_EVIDENCE)
    if reasons:
        raise StaleChangeError(f"since you saw the incident, {', and '.join(reasons)}")
    if (change.status, incident.status) == ("acknowledged", "closed"):
        raise StaleChangeError(f"{_last_decision(recorded)}, so reopen it first")


def _covered(change: StatusChange, version: Version) -> int:
    """The checksum of the evidence that a change is about. ``incident_states`` picks alike."""
    if change.status == "acknowledged":
        return version.followed
    # A repeat of a real attack is another attack.
    return version.alerts if change.verdict == "true_positive" else version.contents


def _last_decision(recorded: Sequence[RecordedChange]) -> str:
    last = next((one for one in reversed(recorded) if not one.is_note), None)
    if last is None:
        return "its history has changed"
    deeds = {"open": "reopened it", "acknowledged": "acknowledged it"}
    return f"{last.author} {deeds.get(last.status, f'closed it as {last.verdict}')}"


def history_of(incident: Incident, recorded: Sequence[RecordedChange]) -> list[HistoryEntry]:
    """People's changes, with an entry wherever evidence opened the incident again."""
    history: list[HistoryEntry] = []
    holding: RecordedChange | None = None
    for one in recorded:
        if holding and (one.was_reopened or one.seen.worse_than(holding.seen)):
            history.append(_reopening(incident, holding, one.seen, one.seen_until))
            holding = None
        history.append(HistoryEntry._make(getattr(one, name) for name in HistoryEntry._fields))
        if not one.is_note:
            holding = None if one.status == "open" else one
    if holding and incident.status == "open":
        history.append(_reopening(incident, holding, incident.gravity, incident.last_detected_at))
    return history


def _reopening(
    incident: Incident, overtaken: RecordedChange, later: Gravity, until: datetime
) -> HistoryEntry:
    if overtaken.seen_until < incident.first_detected_at <= until:
        note = "Opened anew: the earlier alerts have expired."
    else:
        note = f"Reopened: {', and '.join(later.worse_than(overtaken.seen) or [NEW_EVIDENCE])}."
    return HistoryEntry(None, "", "open", "", note, later)
