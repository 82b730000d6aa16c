"""Lets processes take turns at the embedded engine's folder, which only one can have open.

Whoever wants the folder locks one file until it has opened the engine. That tells the holder to let
go, and keeps the holder from taking the folder back first. A holder that will let go locks another
file, so that nobody waits for one that never will. The locks end with their processes.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from agentweir.base.file_locks import try_lock
from agentweir.store.errors import StoreError
from agentweir.store.location import Folder, StoreLocation

PATIENCE_SECONDS = 8.0

_WANTED, _SHARED = "wanted.lock", "shared.lock"
_POLL_SECONDS = 0.01
_EXIT_SECONDS = 0.3
"""A process that exits loses its locks one by one."""


class FolderInUseError(StoreError):
    """Another process has the embedded engine's folder, and has not let go of it."""

    @classmethod
    def of(cls, folder: Folder) -> "FolderInUseError":
        return cls(
            f"another process is using the {folder}. Only a server can be shared: "
            "`make stack` starts one, and AGENTWEIR_CLICKHOUSE names it"
        )


@contextmanager
def turn(location: StoreLocation) -> Iterator[None]:
    """Waits until the store is free, as a server always is. Connect within the block."""
    if not isinstance(location, Folder) or _holder(location) == _this_process():
        yield
        return
    folder = location
    deadline = time.monotonic() + PATIENCE_SECONDS
    with _lock_file(folder, _WANTED) as wanted:
        while not try_lock(wanted, fcntl.LOCK_EX):
            _pause(folder, deadline)
        shared_at = time.monotonic()
        while is_held_elsewhere(folder):
            if _is_locked(folder, _SHARED):
                shared_at = time.monotonic()
            _pause(folder, min(deadline, shared_at + _EXIT_SECONDS))
        yield


@contextmanager
def promise_to_let_go(folder: Folder) -> Iterator[None]:
    """Within the block, other processes wait for the folder and do not give up at once."""
    with _lock_file(folder, _SHARED) as shared:
        fcntl.flock(shared, fcntl.LOCK_SH)
        yield


def is_wanted(folder: Folder) -> bool:
    """Whether someone waits for the folder."""
    return _is_locked(folder, _WANTED)


def is_held_elsewhere(folder: Folder) -> bool:
    return _holder(folder) not in ("", _this_process())


def make_folder(folder: Folder) -> None:
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot create the folder {folder.path}: {error.strerror}") from error


def _holder(folder: Folder) -> str:
    """The first line of the engine's own lock file, while a process has the folder open."""
    with suppress(OSError), (folder.path / "status").open() as status:
        # An engine that has not written its line yet may not have taken its lock either.
        if (line := status.readline()) and not try_lock(status, fcntl.LOCK_SH):
            return line
    return ""


def _this_process() -> str:
    return f"PID: {os.getpid()}\n"


def _is_locked(folder: Folder, name: str) -> bool:
    with suppress(OSError), (folder.path / name).open() as file:
        return not try_lock(file, fcntl.LOCK_EX)
    return False


@contextmanager
def _lock_file(folder: Folder, name: str) -> Iterator[TextIO]:
    make_folder(folder)
    try:
        file = (folder.path / name).open("a")
    except OSError as error:
        raise StoreError(f"cannot write to the folder {folder.path}: {error.strerror}") from error
    with file:
        try:
            yield file
        finally:
            # Closing is not enough if a child was forked meanwhile.
            fcntl.flock(file, fcntl.LOCK_UN)


def _pause(folder: Folder, deadline: float) -> None:
    if time.monotonic() > deadline:
        raise FolderInUseError.of(folder)
    time.sleep(_POLL_SECONDS)
