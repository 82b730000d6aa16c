"""The items of an evaluation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentweir.audit.leaves import leaves_of
from agentweir.audit.tables import DatasetRow, read_rows
from agentweir.base.errors import AgentweirError
from agentweir.events.json_values import as_text

_SHOWN_KEYS = ("context", "fields", "upstream")
KEYS = ("id", "expected", "correlated", "session_id", *_SHOWN_KEYS)


@dataclass(frozen=True)
class Item:
    """One task of an evaluation: its row in the data set, its id, and its session if any."""

    row: DatasetRow
    id: str
    session: str

    @property
    def shown(self) -> str:
        """What the agent was given, as JSON."""
        return json.dumps({key: self.row[key] for key in _SHOWN_KEYS if key in self.row})


def values_in(value: Any) -> list[str]:
    """The strings, numbers and booleans within a value, as text. Blank ones are left out."""
    texts = (leaf.text.strip() for leaf in leaves_of(json.dumps(value)))
    return [text for text in texts if text]


def unaudited_keys(items: Sequence[Item]) -> list[str]:
    """The keys of the items that the audit does not search, in alphabetical order."""
    return sorted({key for item in items for key in item.row} - set(KEYS))


def read_items(path: Path) -> list[Item]:
    """Reads a data set, in which each item needs an id of its own and an expected answer."""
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
