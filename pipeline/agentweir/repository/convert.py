"""Makes a repository that holds copies of the shipped rules refer to them instead."""

import os
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import shipped
from agentweir.base.progress import Progress
from agentweir.base.yaml_files import YamlFile
from agentweir.repository import scaffold, shipped_rules
from agentweir.repository.changes import changes
from agentweir.repository.editing import restored_on_failure, with_shipped_source, write_or_delete
from agentweir.repository.fetch import Files
from agentweir.repository.git_remote import GitAccess
from agentweir.repository.loader import load_rules, read_contents
from agentweir.repository.manifest import LOCK, MANIFEST, inside, read_lock, short_digest
from agentweir.repository.sources import digest_of
from agentweir.rules.atr import build_rule
from agentweir.rules.tuning import Tuning

_MOST_CHANGES_SHOWN = 5


class Conversion(NamedTuple):
    version: str
    deleted: list[Path]
    kept: list[Path]
    without: list[str]
    """The shipped files that the team had deleted, or taken something out of."""


def convert(root: Path, progress: Progress, access: GitAccess) -> Conversion | None:
    """Converts in place, or changes nothing. Returns None if it is converted already."""
    if root.resolve() == shipped("rules").resolve():
        raise AgentweirError(f"{root} holds the shipped rules themselves, not copies of them")
    contents = read_contents(root, progress, access)
    if contents.shipped:
        return None
    before = load_rules(root, progress, access)
    folders = [s for name, s in contents.sources.items() if name not in contents.pinned]
    own = {s.folder / n: data for s in (*folders, contents.tuning) for n, data in s.files.items()}
    version, copies = max(
        ((files, _copies(own, files)) for files in shipped_rules.every_version()),
        key=lambda pair: len(pair[1]),
    )
    if not copies:
        raise AgentweirError(
            f"{root} holds no copy of a shipped file. To run the shipped rules, add the source "
            f"`{{name: agentweir, shipped: true}}` to {MANIFEST} and run `agentweir rules pull`."
        )
    tuning = [YamlFile(n, data).model(Tuning) for n, data in contents.tuning.files.items()]
    ids = {rule.id for rule in before.rules if rule.is_local}
    without = [name for name in version if not _is_held(YamlFile(name, version[name]), ids, tuning)]
    digest, kept = digest_of(version), sorted(own.keys() - copies)

    # In this order, the repository runs the same rules after each step.
    edits: dict[Path, bytes | None] = {
        root / LOCK: read_lock(root).with_shipped(digest).as_file(),
        root / MANIFEST: with_shipped_source(YamlFile.read(root / MANIFEST), without),
    }
    schemas = scaffold.editor_schemas()
    edits |= {root / name: data for name, data in schemas.items() if (root / name).exists()}
    # Git would drop an empty folder, which the manifest still names.
    starters = [*((s, "example.yaml") for s in folders), (contents.tuning, "team.yaml")]
    for source, name in starters:
        if source.files and not any(source.folder in path.parents for path in kept):
            edits[source.folder / name] = scaffold.template(name)
    edits |= dict.fromkeys(copies)
    with restored_on_failure(inside(root, path) for path in edits):
        for path, data in edits.items():
            write_or_delete(path, data)
        if found := list(changes(before, load_rules(root, progress, access))):
            listed = "; ".join(f"{c.rule_id}: {c.what}" for c in found[:_MOST_CHANGES_SHOWN])
            raise AgentweirError(
                f"nothing was converted, since that would change what runs ({listed}). Your "
                "tuning would apply after the shipped tuning: remove your entries that a shipped "
                "file now overrides, and try again."
            )
    for path in copies:
        with suppress(OSError):
            os.removedirs(path.parent)
    return Conversion(short_digest(digest), copies, kept, without)


def _copies(own: dict[Path, bytes], version: Files) -> list[Path]:
    """The files that the version has too, under any name."""
    originals = set(map(_plain, version.values()))
    return [p for p, data in own.items() if _plain(data) in originals and not p.is_symlink()]


def _plain(data: bytes) -> bytes:
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip(b"\n")


def _is_held(file: YamlFile, rule_ids: set[str], tuning: list[Tuning]) -> bool:
    """Whether the repository has a rule of this file's id, or every entry of its tuning."""
    if file.name.startswith(shipped_rules.RULES):
        return build_rule(file.mapping(), "", file.name, 0).id in rule_ids
    held = [entry for one in tuning for entry in (*one.rules, *one.exceptions)]
    wanted = file.model(Tuning)
    return all(entry in held for entry in (*wanted.rules, *wanted.exceptions))
