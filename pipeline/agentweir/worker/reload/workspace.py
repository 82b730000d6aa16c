"""A worker's folder in the cache: one copy of the rules under test, and the last good ones."""

import hashlib
import itertools
import logging
import os
import shutil
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

from agentweir.base.file_locks import lock_if_free
from agentweir.base.paths import cache_folder
from agentweir.repository.fetch import Tree, write_files

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, location: str) -> None:
        self._open = ExitStack()
        shared = cache_folder() / "reload" / hashlib.sha256(os.fsencode(location)).hexdigest()[:24]
        try:
            self._own = self._claim(shared)
        except OSError as error:
            log.warning("the last good rules will not outlast a restart: %s", error)
            shared = Path(self._open.enter_context(tempfile.TemporaryDirectory()))
            self._own = self._claim(shared)
        self._last_good = shared / "last-good.zip"
        self.rules = self._own / "rules"
        self.scratch = self._own / "scratch"

    def stage(self, tree: Tree) -> None:
        """Writes the files to this workspace's own copy.

        Rules are read more than once, so they are read from a copy that cannot change.
        """
        shutil.rmtree(self._own, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        write_files(tree.files, self.rules, tree.folders)

    def keep_as_last_good(self, tree: Tree) -> None:
        draft = self._own / self._last_good.name
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.comment = tree.commit.encode()
                for name in tree.folders:
                    archive.mkdir(name)
                for name, data in tree.files.items():
                    archive.writestr(name, data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._last_good)

    def last_good(self) -> Tree | None:
        try:
            with zipfile.ZipFile(self._last_good) as archive:
                names = archive.namelist()
                files = {name: archive.read(name) for name in names if not name.endswith("/")}
                folders = [name.rstrip("/") for name in names if name not in files]
                return Tree(files, folders, archive.comment.decode())
        except FileNotFoundError:
            return None
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            log.warning("cannot read the last good rules in %s: %s", self._last_good, error)
            return None

    def close(self) -> None:
        shutil.rmtree(self._own, ignore_errors=True)
        self._open.close()

    def _claim(self, shared: Path) -> Path:
        """The first folder that no live worker holds, so a killed worker's is used again."""
        shared.mkdir(parents=True, exist_ok=True)
        for number in itertools.count():
            if lock := lock_if_free(shared / f"{number}.lock"):
                self._open.enter_context(lock)
                break
        return shared / str(number)


def as_named(text: str, copy: Path, location: str) -> str:
    """The text with each path into a copy of the rules written as their authors know it."""
    return text.replace(f"{copy}/", "").replace(str(copy), location)
