"""Puts the names in ``schemas/frameworks.yaml`` within reach of a join."""

from __future__ import annotations

from collections.abc import Iterator

from agentweir.base import paths
from agentweir.base.yaml_files import YamlFile
from agentweir.store.connection import Connection, Row


def shipped_entries() -> Iterator[Row]:
    catalogue = YamlFile.read(paths.shipped("schemas") / "frameworks.yaml").mapping()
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
    stored = {
        (row["framework"], row["id"]): row
        for row in connection.select("SELECT * FROM framework_entries")
    }
    connection.insert(
        "framework_names",
        (row for row in shipped_entries() if stored.get((row["framework"], row["id"])) != row),
    )
