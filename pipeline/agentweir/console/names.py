"""Puts names to framework ids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from agentweir.store.connection import Connection
from agentweir.store.frameworks import entry_names


def named_mappings(
    reader: Connection, ids: Mapping[str, Sequence[str]]
) -> dict[str, dict[str, str]]:
    """For each framework that has any, its ids and their names. An unknown id has an empty one."""
    names = entry_names(reader)
    return {
        framework: {entry: names.get((framework, entry), "") for entry in entries}
        for framework, entries in ids.items()
        if entries
    }
