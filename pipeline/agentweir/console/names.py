"""Puts names to framework ids."""

from collections.abc import Mapping, Sequence

from agentweir.rules.catalogue import NamedEntry
from agentweir.store.connection import Connection
from agentweir.store.frameworks import stored_entries


def named_mappings(
    reader: Connection, ids: Mapping[str, Sequence[str]]
) -> dict[str, list[NamedEntry]]:
    """For each framework that has any, its entries. An unknown id has an empty name."""
    known = stored_entries(reader)
    return {
        framework: [
            known.get((framework, entry)) or NamedEntry(framework, entry, "", [], "")
            for entry in entries
        ]
        for framework, entries in ids.items()
        if entries
    }
