"""Follows a folder, and reads it only while nobody is writing to it."""

import hashlib
import os
import time
from pathlib import Path
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.repository.fetch import (
    FetchError,
    Tree,
    UnfitFilesError,
)
from agentweir.repository.folders import Listing, list_folder, read_files
from agentweir.repository.manifest import MANIFEST, inside

QUIET_SECONDS = 1.0


class _Snapshot(NamedTuple):
    listing: Listing
    revision: str
    changed_at: float


class FolderOrigin:
    def __init__(self, location: str) -> None:
        self.location = location
        path = Path(location)
        self._path = path.parent if path.name == MANIFEST else path

    def revision(self) -> str:
        return self._snapshot().revision

    def read(self) -> tuple[str, Tree] | None:
        before = self._snapshot()
        still_for = max(0, time.time() - before.changed_at)
        time.sleep(max(0, QUIET_SECONDS - still_for))
        try:
            tree = Tree(read_files(before.listing), before.listing.folders)
        except AgentweirError as error:
            if self.revision() == before.revision:
                raise UnfitFilesError(str(error)) from None
            return None
        return (before.revision, tree) if self.revision() == before.revision else None

    def _snapshot(self) -> _Snapshot:
        # Kubernetes swaps this link in one step, and only then mends the links beside it.
        data = self._path / "..data"
        is_config_map = data.is_symlink()
        root = Path(os.path.realpath(inside(self._path, data) if is_config_map else self._path))
        if not root.exists():
            raise FetchError(f"no rules at {self._path}: there is no such folder")
        _, files, folders = listing = _listing(root)
        states = {name: _state(path) for name, path in files.items()}
        revision = hashlib.sha256(repr((root, states, folders)).encode()).hexdigest()
        # A deleted file shows only in the time of its folder.
        times = [*states.values(), *(_state(root / name) for name in folders)]
        return _Snapshot(listing, revision, max((t[0] for t in times), default=0))


def _listing(root: Path) -> Listing:
    if root.is_file():
        return Listing(root, {f"{root.stem}.yaml": root}, [])
    try:
        return list_folder(root, root, as_copy=True)
    except UnfitFilesError:
        raise
    except AgentweirError as error:
        raise FetchError(str(error)) from None


def _state(path: Path) -> tuple[float, ...]:
    try:
        status = path.stat()
    except OSError:
        return (0,)
    return status.st_ctime, status.st_mtime_ns, status.st_size, status.st_ino
