"""Moves sources to other versions, and says what that changed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.base.progress import Progress
from agentweir.base.yaml_files import YamlFile
from agentweir.repository import fetch
from agentweir.repository.changes import Change, changes
from agentweir.repository.editing import restored_on_failure, with_value
from agentweir.repository.git_remote import GitAccess
from agentweir.repository.loader import load_rules, pull_sources, read_manifest
from agentweir.repository.manifest import LOCK, MANIFEST, Source, inside, read_lock
from agentweir.repository.shipped_rules import UnknownVersionError
from agentweir.rules.model import RuleSet


class Update(NamedTuple):
    versions: dict[str, tuple[str, str]]
    """The old and the new version of each source."""
    changes: list[Change]
    warnings: list[str]


def update(
    root: Path, name: str | None, target: str | None, progress: Progress, access: GitAccess
) -> Update:
    """Moves the pins and updates the lock. If anything fails, both are left as they were."""
    chosen, old = _chosen(root, name, target), _versions(root)
    moves_shipped, warnings = any(source.shipped for source in chosen.values()), []
    try:
        before = load_rules(root, progress, access)
    except UnknownVersionError:
        if not moves_shipped:
            raise
        before = None
        warnings.append("this agentweir lacks the locked shipped rules, so no changes are listed")
    with restored_on_failure(inside(root, root / file) for file in (MANIFEST, LOCK)):
        for index, source in chosen.items():
            try:
                _move_pin(root / MANIFEST, index, source, target)
            except fetch.FetchError as error:
                # The shipped rules need no network, so a registry must not hold them back.
                if not moves_shipped:
                    raise
                warnings.append(f"{source.name} stays at {source.pin}: {error}")
        pull_sources(root, progress, access, renew_shipped=moves_shipped)
        after = load_rules(root, progress, access)
    new = _versions(root)
    warnings += [f"{s.name} leaves out {file}" for s in chosen.values() for file in s.without]
    return Update(
        {s.name: (old.get(s.name, s.pin), new[s.name]) for s in chosen.values()},
        [*changes(before, after), *_hidden_changes(before, after)] if before else [],
        [*warnings, *map(str, after.warnings)],
    )


def _versions(root: Path) -> dict[str, str]:
    return {name: entry.version for name, entry in read_lock(root).sources.items()}


def _chosen(root: Path, name: str | None, target: str | None) -> dict[int, Source]:
    """The sources to move, by their place in the manifest."""
    pinned = {i: s for i, s in enumerate(read_manifest(root).sources) if not s.folder}
    with_latest = {i: s for i, s in pinned.items() if s.shipped or s.npm}
    if with_latest and name is None and target is None:
        return with_latest
    chosen = {i: s for i, s in pinned.items() if (s.name == name if name else not s.shipped)}
    if len(chosen) != 1:
        names = ", ".join(source.name for source in pinned.values()) or "there are none"
        raise AgentweirError(f"name one of the pinned sources of {root / MANIFEST}: {names}")
    [(index, source)] = chosen.items()
    if source.shipped and target is not None:
        raise AgentweirError(f"{name} moves only to the installed version, so leave out --to")
    if index not in with_latest and target is None:
        raise AgentweirError(f"name the tag or commit for {source.name} with --to")
    return chosen


def _move_pin(manifest: Path, index: int, source: Source, target: str | None) -> None:
    if source.npm:
        target = target or fetch.latest_on_npm(source.npm)
        values = {"version": target}
        if source.ref:
            ref = source.ref.replace(str(source.version), target)
            values["ref"] = ref if str(source.version) in source.ref else f"v{target}"
    else:
        values = {} if target is None else {"ref": target}
    for key, value in values.items() if target != source.version else ():
        manifest.write_bytes(with_value(YamlFile.read(manifest), index, key, value))


def _hidden_changes(before: RuleSet, after: RuleSet) -> Iterator[Change]:
    """The shipped rules that are new or changed, but that the repository's own copies replace."""
    replaced = {rule.id: rule.replaces for rule in before.rules}
    for rule in after.rules:
        if rule.replaces not in (b"", replaced.get(rule.id)):
            yield Change("hidden", rule.id, f"{rule.path} runs in its place", title=rule.title)
