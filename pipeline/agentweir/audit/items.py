"""The items of an evaluation."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentweir.audit.leaves import leaves_of
from agentweir.audit.tables import DatasetRow, read_rows
from agentweir.base.errors import AgentweirError
from agentweir.events.json_values import as_text

SURFACES = ("context", "fields", "upstream")
KEYS = ("id", "expected", "correlated", "session_id", *SURFACES)


@dataclass(frozen=True)
class Item:
    row: DatasetRow
    id: str
    session: str

    @property
    def surfaces(self) -> str:
        """What the agent was given, as JSON."""
        return json.dumps({key: self.row[key] for key in SURFACES if key in self.row})


def values_in(value: Any) -> list[str]:
    texts = (leaf.text.strip() for leaf in leaves_of(json.dumps(value)))
    return [text for text in texts if text]


def read_items(path: Path) -> list[Item]:
    items, seen = [], dict[str, str]()
    for where, row in read_rows(path, KEYS):
        name = as_text(row.get("id")).strip()
        if not name:
            raise AgentweirError(f"{where}: the item has no id")
        if name in seen:
            raise AgentweirError(f"{where}: the id {name[:80]} is also at {seen[name]}")
        if not values_in(row.get("expected")):
            raise AgentweirError(f"{where}: the item has no expected answer (`expected`)")
        seen[name] = where
        items.append(Item(row, name, as_text(row.get("session_id")).strip()))
    if not items:
        raise AgentweirError(f"{path}:1: there are no items")
    return items
