"""Names a session after the client's process, so that the taps of one client agree on it."""

import contextlib
import os
import socket
import stat
import uuid
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import psutil

_LAUNCHERS = {
    *("npx", "npm", "pnpm", "pnpx", "yarn", "bunx", "uv", "uvx", "pipx", "poetry", "pdm", "hatch"),
    *("pipenv", "pixi", "conda", "mamba", "micromamba", "mise", "direnv", "dotenv", "env", "sudo"),
    *("timeout", "nice", "nohup", "setsid", "stdbuf", "mcp-remote", "mcp-proxy"),
}
_SHELLS = {"sh", "bash", "dash", "ash", "zsh", "ksh", "fish"}
_INTERPRETERS = ("node", "python")
# They adopt orphans and start services, which have nothing to do with each other.
_INITS = {"init", "systemd", "launchd", "tini", "docker-init", "dumb-init"}
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def parent_session(*, over_stdio: bool) -> str:
    """The session of the client that started this process, or a new one if there is none."""

    def is_between(process: psutil.Process) -> bool:
        return (over_stdio and _shares_our_input(process)) or _is_launcher(process)

    with contextlib.suppress(psutil.Error, OSError):
        if session := _first_client(psutil.Process().parent(), is_between):
            return session
    return uuid.uuid4().hex


def process_session(process: psutil.Process) -> str:
    """The session of a client, or of the client that a bridge works for. Raises psutil.Error."""
    return _first_client(process, _is_launcher) or _session_of(process)


def _first_client(
    process: psutil.Process | None, is_between: Callable[[psutil.Process], bool]
) -> str:
    while process and is_between(process):
        process = process.parent()
    return _session_of(process) if process and process.name() not in _INITS else ""


def _shares_our_input(process: psutil.Process) -> bool:
    """Tells a launcher of any name: it hands on the pipe that the client gave it."""
    try:
        ours, theirs = os.fstat(0), os.stat(f"/proc/{process.pid}/fd/0")
    except OSError:
        return False
    is_pipe = stat.S_ISFIFO(ours.st_mode) or stat.S_ISSOCK(ours.st_mode)
    return is_pipe and os.path.samestat(ours, theirs)


def _is_launcher(process: psutil.Process) -> bool:
    try:
        # npm writes its whole command line into the first argument.
        program, *arguments = process.cmdline() or [""]
    except psutil.AccessDenied:
        program, arguments = process.name(), []
    name = Path(program).name if os.path.isabs(program) else Path(program.partition(" ")[0]).name
    operands = [argument for argument in arguments if not argument.startswith("-")]
    if name in _SHELLS:
        # One that was given no command or script is a person's terminal.
        return bool(operands)
    if name.startswith(_INTERPRETERS) and operands:
        name = Path(operands[0]).name
    return name in _LAUNCHERS


def _session_of(process: psutil.Process) -> str:
    """Includes the machine and the time of the start, since process ids are used again."""
    started = process.create_time()
    if _BOOT_ID.exists():
        # Linux counts from the boot, whose date moves whenever the clock is set.
        started -= psutil.boot_time()
        machine = _BOOT_ID.read_text() + os.readlink("/proc/self/ns/pid")
    else:
        machine = socket.gethostname()
    return sha256(f"{machine} {process.pid} {started:.2f}".encode()).hexdigest()[:32]
