"""Follows a folder, and reads it only while nobody is writing to it."""

from __future__ import annotations

import hashlib
import os
import time
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.base.yaml_files import YamlFile
from agentweir.repository.fetch import (
    MAX_TOTAL_BYTES,
    FetchError,
    Tree,
    UnfitFilesError,
    is_rule_file,
)
from agentweir.repository.manifest import MANIFEST, inside

QUIET_SECONDS = 1.0
_MOST_FOLDERS = 10_000


class _Listing(NamedTuple):
    root: Path
    files: dict[str, Path]
    folders: list[str]
    revision: str
    changed_at: float


class FolderOrigin:
    def __init__(self, location: str) -> None:
        self.location = location
        path = Path(location)
        self._path = path.parent if path.name == MANIFEST else path

    def revision(self) -> str:
        return self._list().revision

    def read(self) -> tuple[str, Tree] | None:
        before = self._list()
        still_for = max(0, time.time() - before.changed_at)
        time.sleep(max(0, QUIET_SECONDS - still_for))
        try:
            tree = _read(before)
        except AgentweirError as error:
            if self.revision() == before.revision:
                raise UnfitFilesError(str(error)) from None
            return None
        return (before.revision, tree) if self.revision() == before.revision else None

    def _list(self) -> _Listing:
        # Kubernetes swaps this link in one step, and only then mends the links beside it.
        data = self._path / "..data"
        is_config_map = data.is_symlink()
        root = Path(os.path.realpath(inside(self._path, data) if is_config_map else self._path))
        if not root.exists():
            raise FetchError(f"no rules at {self._path}: there is no such folder")
        files, folders = ({f"{root.stem}.yaml": root}, []) if root.is_file() else _walk(root)
        states = {name: _state(path) for name, path in files.items()}
        revision = hashlib.sha256(repr((root, states, folders)).encode()).hexdigest()
        # A deleted file shows only in the time of its folder.
        times = [*states.values(), *(_state(root / name) for name in folders)]
        return _Listing(root, files, folders, revision, max((t[0] for t in times), default=0))


def _walk(root: Path) -> tuple[dict[str, Path], list[str]]:
    """Lists a link that leads outside as a file, without entering it: reading refuses it."""
    files, folders = {}, []
    visited: set[tuple[Path, Path]] = set()

    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise FetchError(f"cannot read {error.filename}: {error.strerror}")

    for parent, children, names in os.walk(root, onerror=refuse, followlinks=True):
        real, relative = Path(os.path.realpath(parent)), Path(parent).relative_to(root)
        if not real.is_relative_to(root):
            files[relative.as_posix()] = Path(parent)
        is_loop = any((real, above) in visited for above in relative.parents)
        if is_loop or not real.is_relative_to(root):
            children.clear()
            continue
        visited.add((real, relative))
        if len(visited) > _MOST_FOLDERS:
            raise UnfitFilesError(f"{root} holds over {_MOST_FOLDERS:,} folders")
        folders.append(relative.as_posix())
        children[:] = sorted(name for name in children if not name.startswith("."))
        for name in sorted(names):
            if is_rule_file(PurePosixPath(name)):
                files[(relative / name).as_posix()] = Path(parent, name)
    return files, folders


def _state(path: Path) -> tuple[float, ...]:
    try:
        status = path.stat()
    except OSError:
        return (0,)
    return status.st_ctime, status.st_mtime_ns, status.st_size, status.st_ino


def _read(listing: _Listing) -> Tree:
    files, room = {}, MAX_TOTAL_BYTES
    for name, path in listing.files.items():
        inside(listing.root, path)
        # Opening a named pipe would wait for ever.
        if path.exists() and not path.is_file():
            raise AgentweirError(f"{path} is not a plain file")
        files[name] = YamlFile.read(path).data
        if (room := room - len(files[name])) < 0:
            raise AgentweirError(f"{listing.root} holds over {MAX_TOTAL_BYTES >> 20} MB of YAML")
    return Tree(files, listing.folders)
