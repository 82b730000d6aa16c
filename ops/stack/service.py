"""A server process whose ports, secrets, data and log all live in one folder."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Self

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 20
_LAUNCHES = 5


class StackError(Exception):
    """A service could not be started."""


class MissingToolError(StackError):
    """A program or package that the service needs is not installed."""


class Service(ABC):
    """Any instance on the same folder controls the same server, even from another process."""

    name: ClassVar[str]
    usual_ports: ClassVar[Sequence[int]]

    def __init__(self, folder: Path, *, lasting: bool = False) -> None:
        """A lasting server prefers the usual ports and leaves the caller's process group."""
        self.folder = folder.resolve()
        self.log = self.folder / "log"
        self._pid_file = self.folder / "pid"
        self._ports_file = self.folder / "ports.json"
        self._lasting = lasting
        self._child: subprocess.Popen[bytes] | None = None

    @property
    @abstractmethod
    def setting(self) -> str:
        """The value of the variable that points agentweir at this server."""

    @abstractmethod
    def _prepare(self) -> list[str]:
        """Writes the configuration. Returns the command, which must name the folder."""

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def has_run(self) -> bool:
        return self._ports_file.exists()

    @property
    def ports(self) -> list[int]:
        return list(json.loads(self._ports_file.read_text()))

    @property
    def pid(self) -> int | None:
        """None unless the server runs. A process that merely reuses its pid does not count."""
        try:
            pid = int(self._pid_file.read_text())
        except (FileNotFoundError, ValueError):
            return None
        return pid if str(self.folder) in _command_line(pid) else None

    def start(self) -> Self:
        """Returns once the server answers. A restart keeps the data and, if free, the ports."""
        if self.has_run:
            wanted: Sequence[int] = self.ports
        else:
            wanted = [port if self._lasting else 0 for port in self.usual_ports]
        for _ in range(_LAUNCHES):
            if self.pid is None:
                self._launch(wanted)
            if not _wait_until(lambda: self._has_exited() or self._is_ready(), _START_SECONDS):
                self.kill()
            if not self._has_exited():
                return self
            log = self.log.read_text(errors="replace")
            if "address already in use" not in log.lower():
                break
            # Another server took a port between our probe and this one's start. It may be
            # retrying too, so the wanted ports are left to it.
            wanted = [0] * len(wanted)
        ending = "\n".join(log.splitlines()[-10:])
        raise StackError(f"{self.name} did not start. {self.log} ends with:\n{ending}")

    def stop(self) -> None:
        if not self._end_with(signal.SIGTERM):
            self.kill()

    def kill(self) -> None:
        """Ends the server as a crash would."""
        self._end_with(signal.SIGKILL)

    def _launch(self, wanted: Sequence[int]) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._ports_file.write_text(json.dumps(_free_ports(wanted)))
        command = self._prepare()
        with self.log.open("wb") as log:
            self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=self._lasting,
            )
        self._pid_file.write_text(str(self._child.pid))

    def _has_exited(self) -> bool:
        return self._child.poll() is not None if self._child else self.pid is None

    def _end_with(self, ending: signal.Signals) -> bool:
        if pid := self.pid:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, ending)
        if not _wait_until(self._has_exited, _STOP_SECONDS):
            return False
        self._child = None
        self._pid_file.unlink(missing_ok=True)
        return True


def write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.chmod(0o600)
    path.write_text(text)


def _free_ports(wanted: Sequence[int]) -> list[int]:
    """Each wanted port, or another where it is taken. 0 stands for any."""
    ports = []
    with contextlib.ExitStack() as held:
        for port in wanted:
            try:
                # It must listen too: two stacks can bind one port, but only one can listen on it.
                probe = socket.create_server((LOOPBACK, port))
            except OSError:
                probe = socket.create_server((LOOPBACK, 0))
            ports.append(held.enter_context(probe).getsockname()[1])
    return ports


def _command_line(pid: int) -> str:
    if not Path("/proc/self").exists():
        command = ["ps", "-ww", "-o", "command=", "-p", str(pid)]
        return subprocess.run(command, capture_output=True, text=True).stdout
    try:
        return os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return ""


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
