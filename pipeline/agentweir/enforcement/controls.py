"""Keeps a gate's controls up to date with the store, and on disk for when the store is away."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json

from agentweir.enforcement.gate import Gate
from agentweir.incidents.controls import SessionControls
from agentweir.settings import Settings

log = logging.getLogger(__name__)

_POLL_SECONDS = 1


class ControlsFollower:
    def __init__(self, gate: Gate, folder: Path, read: Callable[[], SessionControls]) -> None:
        self.problem = ""
        """Why the latest poll failed."""
        self._gate, self._read = gate, read
        self._file = folder / "controls.json"
        with suppress(FileNotFoundError, DecodeError):
            gate.controls = json.decode(self._file.read_bytes(), type=SessionControls)
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        while True:
            try:
                self._poll()
                self.problem = ""
            except Exception as error:  # Whatever it is, this thread must live to try again.
                if not self.problem:
                    log.warning("cannot learn of new quarantines and passes: %s", error)
                self.problem = str(error) or type(error).__name__
            time.sleep(_POLL_SECONDS)

    def _poll(self) -> None:
        if (controls := self._read()) != self._gate.controls:
            self._gate.controls = controls
            draft = self._file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(json.encode(controls))
            draft.replace(self._file)


def follow_server_controls(gate: Gate, folder: Path, settings: Settings) -> ControlsFollower | None:
    """None unless the settings name a ClickHouse server."""
    if not settings.clickhouse:
        return None
    # The store is slow to import.
    from agentweir.store.location import Server, locate
    from agentweir.store.session_controls import read_controls
    from agentweir.store.shared import SharedStore

    def read() -> SessionControls:
        with shared.use() as store:
            return read_controls(store.reader())

    if not isinstance(locate(settings), Server):
        return None
    shared = SharedStore(settings, write=False)
    return ControlsFollower(gate, folder, read)
