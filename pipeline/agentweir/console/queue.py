"""The queue of incidents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from agentweir.console.filters import (
    FormError,
    PageError,
    UrlParameters,
    choice,
    page_number,
    time_range,
)
from agentweir.console.rendering import render
from agentweir.incidents.model import OUTCOMES, STAGES, STATUSES, VERDICTS
from agentweir.rules.model import SEVERITIES
from agentweir.store.connection import Connection
from agentweir.store.incidents import IncidentCount, IncidentFilter, count_incidents, list_incidents

PAGE_SIZE = 50
_STATUS_CHOICES: dict[str, list[str] | None] = {
    "unresolved": ["open", "acknowledged"],
    **{status: [status] for status in STATUSES},
    "all": None,
}
# The label, colour and filter of each figure above the queue.
_TILES = (
    ("Open: call succeeded", "critical", {"status": "open", "outcome": "succeeded"}),
    ("Open: followed", "high", {"status": "open", "stage": "followed"}),
    ("Open: attempted", "medium", {"status": "open", "stage": "attempted"}),
    ("Acknowledged", "low", {"status": "acknowledged"}),
    ("Closed", "informational", {"status": "closed"}),
)


class QueueTile(NamedTuple):
    label: str
    tone: str
    total: int
    parameters: UrlParameters


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows the incidents that are not closed, of any age, the gravest first."""
    try:
        wanted, number = _incident_filter(query), page_number(query)
        is_by_time = choice(query, "order", ("gravest", "newest")) == "newest"
    except PageError as error:
        raise FormError(render("queue", query, mistake=str(error))) from None
    skip = (number - 1) * PAGE_SIZE
    incidents, total = list_incidents(reader, wanted, PAGE_SIZE, skip, newest_first=is_by_time)
    counts = count_incidents(
        reader, replace(wanted, statuses=None, stage=None, outcome=None, verdict=None)
    )
    return render(
        "queue",
        query,
        mistake="",
        incidents=incidents,
        total=total,
        number=number,
        has_more=skip + PAGE_SIZE < total,
        tiles=_tiles(counts, query),
    )


def _incident_filter(query: UrlParameters) -> IncidentFilter:
    verdict = choice(query, "verdict", VERDICTS)
    status = choice(query, "status", _STATUS_CHOICES) or ("closed" if verdict else "unresolved")
    since, until = time_range(query, default_since="all")
    return IncidentFilter(
        statuses=_STATUS_CHOICES[status],
        stage=choice(query, "stage", STAGES),
        outcome=choice(query, "outcome", OUTCOMES),
        verdict=verdict,
        min_severity=choice(query, "severity", SEVERITIES),
        since=since if "since" in query else None,
        until=until if "until" in query else None,
        rule_id=query.get("rule"),
        text=query.get("q", "").strip() or None,
    )


def _tiles(counts: Sequence[IncidentCount], query: UrlParameters) -> list[QueueTile]:
    kept = {**query, **dict.fromkeys(("stage", "outcome", "verdict", "page"), "")}
    return [
        QueueTile(
            label,
            tone,
            sum(one.total for one in counts if wanted.items() <= one._asdict().items()),
            kept | wanted,
        )
        for label, tone, wanted in _TILES
    ]
