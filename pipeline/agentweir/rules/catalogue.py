"""What ``schemas/frameworks.yaml`` says of the frameworks' entries: names, tactics and moves."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from agentweir.base import paths
from agentweir.base.yaml_files import YamlFile

_WITH_SUB_TECHNIQUES = ("mitre_atlas", "mitre_attack")


class NamedEntry(NamedTuple):
    """An entry of a framework, such as LLM01:2025, with its name and its ATLAS tactics."""

    framework: str
    id: str
    name: str
    tactics: list[str]
    new_id: str
    """Its current id if it has moved, or else empty."""


def named_entries() -> Iterator[NamedEntry]:
    tactics = _catalogue()["atlas_tactics"]
    for framework, names in _catalogue()["names"].items():
        for entry_id, name in names.items():
            parent = technique_of(entry_id)
            if framework in _WITH_SUB_TECHNIQUES and parent != entry_id:
                # Alone, a sub-technique's name says little: "Direct", "Data".
                name = f"{names[parent]}: {name}"
            technique = technique_of(current_id(entry_id))
            its_tactics = [tactic for tactic, ids in tactics.items() if technique in ids]
            yield NamedEntry(framework, entry_id, name, its_tactics, moves().get(entry_id, ""))


def atlas_tactics() -> list[str]:
    """The tactics in the order of the ATLAS matrix, which the store does not record."""
    return list(_catalogue()["atlas_tactics"])


@cache
def moves() -> Mapping[str, str]:
    """The current id for each old one. No two frameworks share an id, so one mapping serves all."""
    return {old: new for moved in _catalogue()["moves"].values() for old, new in moved.items()}


def current_id(entry_id: str) -> str:
    return moves().get(entry_id, entry_id)


def technique_of(entry_id: str) -> str:
    """A sub-technique's parent, or the id itself."""
    parent, _, last = entry_id.rpartition(".")
    return parent if len(last) == 3 and last.isdecimal() else entry_id


@cache
def _catalogue() -> dict[str, Any]:
    return YamlFile.read(paths.shipped("schemas") / "frameworks.yaml").mapping()
