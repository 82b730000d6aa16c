"""Runs a command with its standard input and output passed through, and shows each chunk."""

import contextlib
import os
import select
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence

from agentweir.base.errors import AgentweirError

Observer = Callable[[bytes], None]
"""Gets each chunk, and an empty one at the end. It must neither block nor raise."""

_CHUNK_BYTES = 1 << 16
_ENDING = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
_FORWARDED = (*_ENDING, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_LAST_OUTPUT_SECONDS = 0.5


class Relay:
    def __init__(self, command: Sequence[str], to_server: Observer, to_client: Observer) -> None:
        server_in, ours_out = os.pipe()
        ours_in, server_out = os.pipe()
        try:
            self._server = subprocess.Popen(command, stdin=server_in, stdout=server_out)
        except OSError as error:
            raise AgentweirError(f"cannot run {command[0]}: {error.strerror}") from error
        finally:
            os.close(server_in)
            os.close(server_out)
        self.was_told_to_end = False
        for number in _FORWARDED:
            signal.signal(number, self._forward)
        _start_pump(0, ours_out, to_server)
        self._output = _start_pump(ours_in, 1, to_client)

    def wait(self) -> int:
        """The command's exit status, once all that it wrote has been passed on."""
        status = self._server.wait()
        self._output.join(_LAST_OUTPUT_SECONDS)
        while self._output.is_alive() and not self.was_told_to_end:
            self._output.join(_LAST_OUTPUT_SECONDS)
        return status if status >= 0 else 128 - status

    def _forward(self, number: int, _: object) -> None:
        self.was_told_to_end |= number in _ENDING
        self._server.send_signal(number)


def _read(source: int) -> bytes:
    """Reads one chunk, waiting if there is none.

    A client may hand over pipes that do not block, and their mode is not ours to change.
    """
    while True:
        try:
            return os.read(source, _CHUNK_BYTES)
        except BlockingIOError:
            select.select([source], [], [])


def _write(target: int, data: memoryview) -> int:
    try:
        return os.write(target, data)
    except BlockingIOError:
        select.select([], [target], [])
        return 0


def _start_pump(source: int, target: int, observe: Observer) -> threading.Thread:
    def pump() -> None:
        with contextlib.suppress(OSError):
            while chunk := _read(source):
                # First, so that a request is always recorded before its response.
                observe(chunk)
                rest = memoryview(chunk)
                while rest:
                    rest = rest[_write(target, rest) :]
        observe(b"")
        # Each side must see the other hang up, yet no new file may take a standard number.
        with open(os.devnull, "r+b") as nothing:
            os.dup2(nothing.fileno(), source)
            os.dup2(nothing.fileno(), target)

    thread = threading.Thread(target=pump, daemon=True)
    thread.start()
    return thread
