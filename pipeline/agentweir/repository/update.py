"""Moves the pin of a source, and says what that changed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agentweir.base.errors import AgentweirError, Problem
from agentweir.base.progress import Progress
from agentweir.base.yaml_files import YamlFile
from agentweir.repository import fetch
from agentweir.repository.git_remote import GitAccess
from agentweir.repository.loader import load_rules, pull_sources, read_manifest
from agentweir.repository.manifest import LOCK, MANIFEST, Source, inside
from agentweir.rules.model import Rule, RuleSet
from agentweir.rules.tuning import fingerprint

_HEADLINES = ("severity", "status", "maturity")


class RuleUpdate(NamedTuple):
    change: str
    rule_id: str
    what: str
    is_tuned: bool
    title: str


class PinUpdate(NamedTuple):
    old_pin: str
    new_pin: str
    rules: list[RuleUpdate]
    stale_tuning: tuple[Problem, ...]


def update(
    root: Path, name: str | None, target: str | None, progress: Progress, access: GitAccess
) -> PinUpdate:
    """Moves the pin and updates the lock. If anything fails, both are left as they were."""
    index, source = _chosen(root, name)
    if target is None:
        if not source.npm:
            raise AgentweirError(f"name the tag or commit for {source.name} with --to")
        target = fetch.latest_on_npm(source.npm)
    before = load_rules(root, progress, access)
    saved = {path: path.read_bytes() for path in (inside(root, root / f) for f in (MANIFEST, LOCK))}
    try:
        _set_pin(root / MANIFEST, index, "version" if source.npm else "ref", target)
        if source.npm and source.ref:
            ref = source.ref.replace(str(source.version), target)
            _set_pin(root / MANIFEST, index, "ref", ref if ref != source.ref else f"v{target}")
        pull_sources(root, progress, access)
        after = load_rules(root, progress, access)
    except BaseException:
        for path, data in saved.items():
            path.write_bytes(data)
        raise
    moved = read_manifest(root).sources[index]
    return PinUpdate(source.pin, moved.pin, list(_changes(before, after)), after.warnings)


def _chosen(root: Path, name: str | None) -> tuple[int, Source]:
    pinned = [
        (i, source) for i, source in enumerate(read_manifest(root).sources) if not source.folder
    ]
    chosen = [(index, source) for index, source in pinned if name in (None, source.name)]
    if len(chosen) != 1:
        names = ", ".join(source.name for _, source in pinned) or "there are none"
        raise AgentweirError(f"name one of the pinned sources of {root / MANIFEST}: {names}")
    return chosen[0]


def _set_pin(path: Path, index: int, key: str, value: str) -> None:
    """Rewrites the one value, so that comments and layout stay."""
    file = YamlFile.read(path)
    start, end = file.value_range(("sources", index, key))
    encoding = json.detect_encoding(file.data)
    text = file.data.decode(encoding)
    is_plain = text[start] not in "\"'" and re.fullmatch(r"(\d+\.\d+\.|v\d)[\w.+-]*", value)
    path.write_bytes(
        (text[:start] + (value if is_plain else json.dumps(value)) + text[end:]).encode(encoding)
    )


def _changes(before: RuleSet, after: RuleSet) -> Iterator[RuleUpdate]:
    old, new = ({rule.id: rule for rule in rules.rules} for rules in (before, after))
    excepted = {
        rule_id for e in before.exemptions if len(e.rules) < len(old) for rule_id in e.rules
    }
    for rule_id, rule in sorted((old | new).items()):
        is_tuned = bool(rule.tuning) or rule_id in excepted
        if rule_id not in old or rule_id not in new:
            change = "added" if rule_id in new else "removed"
            yield RuleUpdate(change, rule_id, rule.severity, is_tuned, rule.title)
        elif old[rule_id].definition != rule.definition:
            yield RuleUpdate("changed", rule_id, _what(old[rule_id], rule), is_tuned, rule.title)


def _what(old: Rule, new: Rule) -> str:
    values = ((key, old.definition.get(key), new.definition.get(key)) for key in _HEADLINES)
    changes = [f"{key} {was} -> {now}" for key, was, now in values if was != now]
    if fingerprint(old) != fingerprint(new):
        changes.insert(0, "conditions")
    return ", ".join(changes) or "text, mappings or tests"
