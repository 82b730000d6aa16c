"""Runs a command with its standard input and output passed through, by way of filters."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import sys
import termios
import threading
from collections.abc import Callable, Iterator, Sequence

from agentweir.base.errors import AgentweirError

Filter = Callable[[bytes], bytes]
"""Gets each chunk, and an empty one at the end, and returns what passes. It must not raise."""

_CHUNK_BYTES = 1 << 16
_ENDING = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
_FORWARDED = (*_ENDING, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_LAST_OUTPUT_SECONDS = 0.2


class LineWriter:
    """Writes a stream to a file descriptor, and lets another thread put lines between its own."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._is_within_a_line = False
        self._turn = threading.Condition()

    def write(self, data: bytes) -> None:
        with self._turn:
            rest = memoryview(data)
            while rest:
                rest = rest[_write(self.descriptor, rest) :]
            if data:
                self._is_within_a_line = not data.endswith(b"\n")
            self._turn.notify()

    def insert(self, line: bytes) -> None:
        with self._turn:
            self._turn.wait_for(lambda: not self._is_within_a_line)
            self.write(line)


class Relay:
    def __init__(
        self, command: Sequence[str], to_server: Filter, to_client: Filter, client: LineWriter
    ) -> None:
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
        ended, self._while_running = os.pipe()
        _start_pump(0, LineWriter(ours_out), to_server, ended)
        self._output = _start_pump(ours_in, client, to_client, ended)

    def wait(self) -> int:
        """The command's exit status, once all that it wrote has been passed on."""
        status = self._server.wait()
        self._output.join(_LAST_OUTPUT_SECONDS)
        # A child of the command may hold the pipe open, and write to it, for ever.
        os.close(self._while_running)
        self._output.join(_LAST_OUTPUT_SECONDS)
        while self._output.is_alive() and not self.was_told_to_end:
            self._output.join(_LAST_OUTPUT_SECONDS)
        return status if status >= 0 else 128 - status

    def _forward(self, number: int, _: object) -> None:
        self.was_told_to_end |= number in _ENDING
        self._server.send_signal(number)


def _chunks(source: int, ended: int) -> Iterator[bytes]:
    """Reads a source to its end. Once ``ended`` is readable, it reads only what is there by then.

    A client may hand over pipes that do not block, and their mode is not ours to change.
    """
    while ended not in select.select([source, ended], [], [])[0]:
        with contextlib.suppress(BlockingIOError):
            if not (chunk := os.read(source, _CHUNK_BYTES)):
                return
            yield chunk
    left = int.from_bytes(fcntl.ioctl(source, termios.FIONREAD, bytes(4)), sys.byteorder)
    while left > 0 and (chunk := os.read(source, min(left, _CHUNK_BYTES))):
        left -= len(chunk)
        yield chunk


def _write(target: int, data: memoryview) -> int:
    try:
        return os.write(target, data)
    except BlockingIOError:
        select.select([], [target], [])
        return 0


def _start_pump(source: int, target: LineWriter, passing: Filter, ended: int) -> threading.Thread:
    def pump() -> None:
        with contextlib.suppress(OSError):
            for chunk in _chunks(source, ended):
                # The filter comes first, so that a request is always recorded before its response.
                target.write(passing(chunk))
        with contextlib.suppress(OSError):
            target.write(passing(b""))
        # Each side must see the other hang up, yet no new file may take a standard number.
        with open(os.devnull, "r+b") as nothing:
            os.dup2(nothing.fileno(), source)
            os.dup2(nothing.fileno(), target.descriptor)

    thread = threading.Thread(target=pump, daemon=True)
    thread.start()
    return thread
