"""The entries of the security frameworks: copied from ``schemas/frameworks.yaml``, and read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from agentweir.base import paths
from agentweir.base.errors import AgentweirError
from agentweir.base.yaml_files import YamlFile
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.store.connection import Connection, Row

TECHNIQUE_OF_ID = "arrayStringConcat(arraySlice(splitByChar('.', id), 1, 2), '.')"
"""SQL that cuts the column ``id`` from an ATLAS sub-technique down to its technique."""


class NamedEntry(NamedTuple):
    """An entry of a framework, such as LLM01:2025, with its name and its ATLAS tactics."""

    framework: str
    id: str
    name: str
    tactics: list[str]


def check_framework(framework: str) -> None:
    """Raises unless agentweir knows a framework of this name."""
    if framework not in FRAMEWORKS:
        raise AgentweirError(f"no framework is named {framework!r}: use {', '.join(FRAMEWORKS)}")


def framework_column(framework: str) -> str:
    """The column of an alert's ids in a framework. It is checked, since it cannot be bound."""
    check_framework(framework)
    return framework


def is_within_entry(column: str) -> str:
    """SQL that is true if the column is the parameter ``entry``, or a sub-technique of it."""
    return f"({column} = {{entry:String}} OR startsWith({column}, concat({{entry:String}}, '.')))"


def entry_names(connection: Connection) -> dict[tuple[str, str], str]:
    """The name of each entry, by its framework and id."""
    rows = connection.select("SELECT framework, id, name FROM framework_entries")
    return {(row["framework"], row["id"]): row["name"] for row in rows}


def top_level_entries(connection: Connection) -> list[NamedEntry]:
    """Every entry that is no sub-technique, in the order of their ids."""
    sql = f"SELECT * FROM framework_entries WHERE id = {TECHNIQUE_OF_ID} ORDER BY id"
    return [NamedEntry(**row) for row in connection.select(sql)]


def atlas_tactics() -> list[str]:
    """The tactics in the order of the ATLAS matrix, which the store does not record."""
    return list(_catalogue()["atlas_tactics"])


def _catalogue() -> dict[str, Any]:
    return YamlFile.read(paths.shipped("schemas") / "frameworks.yaml").mapping()


def _shipped_entries() -> Iterator[Row]:
    catalogue = _catalogue()
    tactics = catalogue["atlas_tactics"]
    for framework, names in catalogue["names"].items():
        for entry_id, name in names.items():
            technique = ".".join(entry_id.split(".")[:2])
            if framework == "mitre_atlas" and technique != entry_id:
                # Alone, a sub-technique's name says little: "Direct", "Data".
                name = f"{names[technique]}: {name}"
            yield {
                "framework": framework,
                "id": entry_id,
                "name": name,
                "tactics": [tactic for tactic, ids in tactics.items() if technique in ids],
            }


def update_frameworks(connection: Connection) -> None:
    """Stores each shipped entry that is missing from the store or differs there."""
    stored = {
        (row["framework"], row["id"]): row
        for row in connection.select("SELECT * FROM framework_entries")
    }
    connection.insert(
        "framework_names",
        (row for row in _shipped_entries() if stored.get((row["framework"], row["id"])) != row),
    )
