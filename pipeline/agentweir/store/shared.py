"""A store for a process that runs all day, and must leave the embedded engine to others too."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agentweir.settings import Settings
from agentweir.store.folder_turns import is_wanted
from agentweir.store.location import Folder, locate
from agentweir.store.store import Store

_LOOK_SECONDS = 0.05


class SharedStore:
    """Opens the store on demand, and keeps it until another process wants its folder.

    Any thread may use it. With the embedded engine, threads take turns.
    """

    def __init__(self, settings: Settings, *, write: bool) -> None:
        self._settings = settings
        self._write = write
        self._store: Store | None = None
        self._folder: Folder | None = None
        """Set while the embedded engine is open."""
        self._lock = threading.RLock()
        self._uses = 0
        self._closed = threading.Event()

    @contextmanager
    def use(self) -> Iterator[Store]:
        """The open store. Keep neither it nor its connections beyond the block.

        Raises as ``Store.open`` does, and may be tried again.
        """
        with self._lock:
            # A busy process would never leave the lock to the watcher.
            self._let_go_if_wanted()
            store = self._store or self._open()
            if self._folder:
                self._uses += 1
                try:
                    yield store
                finally:
                    self._uses -= 1
                return
        yield store

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            store, self._store, self._folder = self._store, None, None
            if store:
                store.close()

    def _open(self) -> Store:
        location = locate(self._settings)
        self._store = Store.open(self._settings, write=self._write, lets_go=True)
        if isinstance(location, Folder):
            self._folder, self._closed = location, threading.Event()
            threading.Thread(
                target=self._watch, args=(location, self._closed), name="store-sharing", daemon=True
            ).start()
        return self._store

    def _watch(self, folder: Folder, closed: threading.Event) -> None:
        while not closed.wait(_LOOK_SECONDS):
            if is_wanted(folder):
                with self._lock:
                    self._let_go_if_wanted()

    def _let_go_if_wanted(self) -> None:
        if self._folder and not self._uses and is_wanted(self._folder):
            self.close()
