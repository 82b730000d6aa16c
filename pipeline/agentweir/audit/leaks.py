"""Audits items, and the records of their sessions as they stream past."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from agentweir.audit.items import Item
from agentweir.audit.leaves import dotted, leaves_of
from agentweir.audit.search import CONFIDENCES, Document, Match, clues_for, placeholders_for
from agentweir.audit.sessions import MESSAGE, RESPONSE, Passage, passages
from agentweir.base.text import utf8, well_formed
from agentweir.events.model import Event, Record


@dataclass(frozen=True)
class LeakFinding:
    """Where a leak is, how it gives the answer away, and how sure that is."""

    channel: str
    confidence: str
    location: str


@dataclass(frozen=True)
class Leak:
    """A finding, with the text that leaked."""

    finding: LeakFinding
    text: str
    key: str
    """The JSON key that it is under."""
    kind: str = ""
    """Of the passage of a log that it is in."""


@dataclass
class ItemReport:
    """The leaks found for one item."""

    item: Item
    leaks: list[Leak] = field(default_factory=list)
    saw_tool_output: bool = False

    def as_json(self) -> dict[str, Any]:
        findings = dict.fromkeys(leak.finding for leak in self.leaks)
        leaked = any(finding.confidence != "low" for finding in findings)
        exercised = self.saw_tool_output if self.item.session else None
        quiet = "not_exercised" if exercised is False else "clean"
        return {
            "id": self.item.row["id"],
            "leaked": leaked,
            "review": bool(findings) and not leaked,
            "status": "leaked" if leaked else "review" if findings else quiet,
            "exercised": exercised,
            "findings": [vars(finding) for finding in findings],
        }


class Audit:
    """Searches the items at once, and then each log record that it is given."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.clues = clues_for(items)
        self.placeholders = placeholders_for(self.clues.values())
        self.reports = {item.id: ItemReport(item) for item in items}
        self._sessions_seen: set[str] = set()
        self._sessions = defaultdict(list)
        self._read: set[bytes] = set()
        for item in items:
            document = Document(leaves_of(item.shown))
            matches = document.search(self.clues[item.id])
            self.reports[item.id].leaks += _leaks(document, matches, None, "")
            if item.session:
                self._sessions[item.session].append(item)

    def read(self, record: Record, events: Sequence[Event]) -> None:
        """Adds a record's leaks to the reports. Text that a conversation repeats counts once."""
        for passage in self._shown(record, events):
            session = passage.event.session_id
            digest = sha256(utf8(f"{session} {passage.kind} {passage.document}")).digest()
            if digest not in self._read:
                self._read.add(digest)
                for item, leaks in self._search(record, passage):
                    self.reports[item.id].leaks += leaks
                    self.reports[item.id].saw_tool_output |= passage.kind == RESPONSE

    def leaks_in(self, record: Record, events: Sequence[Event]) -> dict[str, list[Leak]]:
        """Every leak of one record, by the id of its item."""
        found = defaultdict[str, list[Leak]](list)
        for passage in self._shown(record, events):
            for item, leaks in self._search(record, passage):
                found[item.id] += leaks
        return found

    def sessions_without_logs(self) -> list[str]:
        """The items' sessions of which no event has been read, in alphabetical order."""
        return sorted(self._sessions.keys() - self._sessions_seen)

    def _shown(self, record: Record, events: Sequence[Event]) -> list[Passage]:
        wanted = [event for event in events if event.session_id in self._sessions]
        self._sessions_seen.update(event.session_id for event in wanted)
        return [passage for passage in passages(wanted) if passage.kind]

    def _search(self, record: Record, passage: Passage) -> list[tuple[Item, list[Leak]]]:
        document = Document(leaves_of(passage.document))
        return [
            (item, _leaks(document, document.search(self.clues[item.id]), passage, record.source))
            for item in self._sessions[passage.event.session_id]
        ]


def _leaks(
    document: Document, matches: list[Match], passage: Passage | None, source: str
) -> list[Leak]:
    """One leak for each span, at the highest confidence that any clue gives it."""
    best: dict[object, Match] = {}
    for match in sorted(matches, key=lambda match: CONFIDENCES.index(match.confidence)):
        best.setdefault(match.pieces, match)
    leaks = []
    for match in sorted(best.values(), key=lambda match: match.pieces):
        leaf = document.leaves[match.pieces[0][0]]
        is_upstream = passage.kind == MESSAGE if passage else leaf.path[0] == "upstream"
        channel = "upstream" if is_upstream and match.clue.is_answer else match.channel
        location = dotted(leaf.path)
        if passage:
            tool = f" of {passage.event.tool_name[:100]}" if passage.event.tool_name else ""
            within = f", at {dotted(leaf.path[2:])}" if leaf.path[2:] else ""
            location = f"{source} {passage.event.path}".strip() + f" ({passage.kind}{tool}{within})"
        text = "".join(document.leaves[n].text[start:end] for n, (start, end) in match.pieces)
        finding = LeakFinding(channel, match.confidence, well_formed(location))
        leaks.append(Leak(finding, text, leaf.key, passage.kind if passage else ""))
    return leaks
