"""Redacts leaks from items and from log records."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from agentweir.audit.items import Item
from agentweir.audit.leaks import Audit, Leak
from agentweir.audit.leaves import Leaf, edited, leaves_of
from agentweir.audit.search import Document
from agentweir.audit.sessions import DESCRIPTION, json_of, passages
from agentweir.audit.tables import DatasetRow
from agentweir.events.model import Event, Record
from agentweir.events.reader import RecordReader

_ENVELOPE = {
    *("id", "type", "role", "name", "key", "model", "object", "jsonrpc", "method", "index"),
    *("status", "code", "kind", "version", "created", "timestamp", "time", "mimeType"),
    "tool_name",
    *("isError", "is_error", "isMeta", "isSidechain", "stream", "finish_reason", "stop_reason"),
}
_BOOKKEEPING = {"usage", "metadata", "metrics", "_meta"}


def sanitized_row(audit: Audit, item: Item) -> DatasetRow:
    """An item's row with its leaks redacted."""
    document = Document(leaves_of(item.shown))
    edits = document.redactions(document.search(audit.clues[item.id]), audit.placeholders)
    changed: DatasetRow = json.loads(edited(item.shown, edits))
    return item.row | changed


class Sanitizer:
    """Redacts the leaks of log records, and remembers what it removed and what it could not.

    It edits a record as JSON, then reads it again to see that only what the agent was shown has
    changed. So it needs to know no log format.
    """

    def __init__(self, audit: Audit, reader: RecordReader) -> None:
        self._audit, self._reader = audit, reader
        self._removed = defaultdict[str, list[Leak]](list)
        self._left = defaultdict[str, list[Leak]](list)

    def record(self, record: Record, events: Sequence[Event]) -> bytes:
        """The record as JSON, without the leaks that can safely be removed."""
        found = {name: own for name, own in self._audit.leaks_in(record, events).items() if own}
        record = replace(record, data=_encoded(json_of(record)))
        for name, leaks in found.items():
            if editable := [leak for leak in leaks if leak.kind != DESCRIPTION]:
                record = self._redact(record, self._audit.reports[name].item, editable)
        if found:
            again = self._reader.read(record).events
            left = self._audit.leaks_in(record, again)
            for name, leaks in found.items():
                places = {_place(leak) for leak in left[name]}
                for leak in leaks:
                    (self._left if _place(leak) in places else self._removed)[name].append(leak)
        return record.data

    def removals(self, item: Item) -> dict[str, Any]:
        """What was removed from an item and its logs, and what is left to mend by hand."""
        own = [leak for leak in self._audit.reports[item.id].leaks if not leak.kind]
        lists = {"removed": own + self._removed[item.id], "to_mend": self._left[item.id]}
        return {"id": item.row["id"]} | {
            name: [vars(leak.finding) | {"text": leak.text} for leak in dict.fromkeys(leaks)]
            for name, leaks in lists.items()
        }

    def _redact(self, record: Record, item: Item, leaks: list[Leak]) -> Record:
        text = record.data.decode()
        document = Document(leaves_of(text))
        matches = document.search(self._audit.clues[item.id])
        keys, owners = {leak.key for leak in leaks}, self._owners(record, item)
        edits = [
            (number, new)
            for number, new in document.redactions(matches, self._audit.placeholders).items()
            if _may_change(document.leaves[number], keys, owners)
        ]
        before = self._untouchable(record, item)

        def changed(some: list[tuple[int, str]]) -> Record:
            return replace(record, data=_encoded(edited(text, dict(some))))

        def harmless(some: list[tuple[int, str]]) -> list[tuple[int, str]]:
            if self._untouchable(changed(some), item) == before:
                return some
            half = len(some) // 2
            return harmless(some[:half]) + harmless(some[half:]) if half else []

        return changed(harmless(edits))

    def _owners(self, record: Record, item: Item) -> dict[str, bool]:
        """For the path of each event, whether any of its text may change."""
        owners: defaultdict[str, bool] = defaultdict(bool)
        for passage in passages(self._reader.read(record).events):
            is_ours = passage.event.session_id == item.session
            owners[passage.event.path] |= is_ours and passage.kind not in ("", DESCRIPTION)
        return owners

    def _untouchable(self, record: Record, item: Item) -> list[object]:
        """All of a record that redaction must leave as it is."""
        reading = self._reader.read(record)
        fixed: list[object] = [reading.outcome, reading.log_format]
        for passage in passages(reading.events):
            event = passage.event
            # A reader lends a call's name only once, so a second reading may lack it.
            if event.name_is_borrowed and not passage.kind:
                continue
            fixed += [event.type, event.id, event.session_id, event.call_id, passage.kind]
            if event.session_id != item.session or passage.kind in ("", DESCRIPTION):
                fixed.append(passage.texts)
        return fixed


def _may_change(leaf: Leaf, keys: set[str], owners: dict[str, bool]) -> bool:
    pointer, may, within = "", True, leaf.path
    for depth, step in enumerate(leaf.path, 1):
        pointer += f"/{step}"
        if pointer in owners:
            may, within = owners[pointer], leaf.path[depth:]
    if not may or (within and within[0] in _BOOKKEEPING and within is leaf.path):
        return False
    if len(leaf.path) == 1 and leaf.key in _ENVELOPE:
        return False
    return leaf.key in keys or leaf.layer > 0 or leaf.key not in _ENVELOPE


def _place(leak: Leak) -> tuple[str, str, str]:
    """What makes a leak the same after an edit."""
    # Without the tool's name, which may have come from an earlier record.
    return leak.finding.location.split(" (")[0], leak.kind, leak.text


def _encoded(text: str) -> bytes:
    # A lone surrogate becomes the JSON escape that it came from.
    return text.encode("utf-8", "backslashreplace")
